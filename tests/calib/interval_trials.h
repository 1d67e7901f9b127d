#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace plumbline {

inline constexpr std::array<std::string_view, 4> kTrialQuantities = {"fx", "cx", "cy", "readout"};

// Calibrates one random simulation. Each of kTrialQuantities' errors, in its own stated standard
// deviations; NaN where none was stated.
std::array<double, 4> StandardErrorsOfTrial(uint32_t seed);

}  // namespace plumbline

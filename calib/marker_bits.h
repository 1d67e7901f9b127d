#pragma once

#include <array>

namespace plumbline {

// Of OpenCV's DICT_4X4_1000, the dictionary on the ChArUco boards that we draw.
inline constexpr int kPrintableMarkers = 1000;

// Rows of cells, black frame included; true is white.
using MarkerBits = std::array<std::array<bool, 6>, 6>;
MarkerBits PrintableMarker(int id);

}  // namespace plumbline

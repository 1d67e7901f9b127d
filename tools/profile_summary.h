#pragma once

#include <string>
#include <string_view>

#include "plumbline/camera/profile.h"

namespace plumbline {

// A labelled line of a summary. Long text breaks at spaces, and continues under its first word.
std::string SummaryRow(std::string_view label, std::string_view text);

// A profile as a person reads it: a few labelled lines.
std::string Summarise(const Profile& profile);

// The verdict and the findings alone.
std::string SummariseVerdict(const Quality& quality);

// One line, such as "23.97 ± 0.04 ms, top to bottom (measured at 30 fps)".
std::string DescribeShutter(const RollingShutter& known);

}  // namespace plumbline

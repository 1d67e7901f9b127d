#pragma once

#include "plumbline/tools/command.h"

namespace plumbline {

// `profile new`, which makes a profile from typed numbers.
void AddNewProfile(const Command& parent);

}  // namespace plumbline

#pragma once

#include "plumbline/tools/command.h"

namespace plumbline {

// One file each, named after the command.
void AddProfileCommand(const Command& program);

}  // namespace plumbline

#pragma once

#include <filesystem>
#include <string>

#include "plumbline/camera/profile.h"
#include "plumbline/tools/command.h"

namespace plumbline {

// A lens file named on the command line.
struct ProfileInput {
  std::filesystem::path file;
};

// -p.
Command::Option AddProfileOption(const Command& command, ProfileInput& input,
                                 const std::string& help = "The camera's lens profile");

Profile LoadProfile(const ProfileInput& input);

}  // namespace plumbline

#include "plumbline/tools/profile_input.h"

namespace plumbline {

Command::Option AddProfileOption(const Command& command, ProfileInput& input,
                                 const std::string& help) {
  return command.Path("-p,--profile", input.file, help);
}

Profile LoadProfile(const ProfileInput& input) { return ReadProfile(input.file); }

}  // namespace plumbline

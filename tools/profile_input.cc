#include "plumbline/tools/profile_input.h"

#include <algorithm>
#include <cstdio>

#include <fmt/core.h>

#include "plumbline/camera/error.h"

namespace plumbline {

void AddImportOptions(const Command& command, ImportOptions& options) {
  command.Parsed(
      "--profile-camera", "NAME", [&options](const std::string& name) { options.camera = name; },
      "Which camera, of a lens file that holds several");
  AddModelOption(command, "--profile-model", options.model,
                 "The model, of a lens file with four unnamed coefficients");
  command.Size("--profile-size", options.size, "WxH",
               "The picture size, of a lens file without one");
}

Command::Option AddProfileOption(const Command& command, ProfileInput& input,
                                 const std::string& help) {
  const Command::Option option = command.Path("-p,--profile", input.file, help);
  AddImportOptions(command, input.options);
  return option;
}

Command::Option AddModelOption(const Command& command, const std::string& name,
                               std::optional<Distortion>& model, const std::string& help) {
  std::vector<std::string_view> names;
  std::ranges::transform(AllModels(), std::back_inserter(names), ModelName);
  return command.Choice(name, names, [&model](size_t index) { model = AllModels()[index]; }, help);
}

std::string ReadableJson(const Profile& profile, const std::filesystem::path& file) {
  std::string json = ToJson(profile);
  ParseProfile(json, file);
  return json;
}

Profile LoadProfile(const ProfileInput& input) {
  const Imported imported = ImportProfile(input.file, input.options);
  for (const std::string& note : imported.notes) {
    fmt::print(stderr, "{}\n", Printable(fmt::format("Note: {}: {}", input.file.string(), note)));
  }
  return imported.profile;
}

}  // namespace plumbline

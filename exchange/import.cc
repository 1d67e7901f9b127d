#include "plumbline/exchange/import.h"

#include <algorithm>

#include <fmt/format.h>

#include "plumbline/camera/error.h"
#include "plumbline/camera/text_file.h"
#include "plumbline/exchange/document.h"
#include "plumbline/exchange/format.h"
#include "plumbline/undistort/framing.h"

namespace plumbline {
namespace {

// Split into words, a file takes up to 40 times its size.
constexpr size_t kMaxLinesMib = 16;

const Format* FormatOfLines(std::string_view text) {
  const std::vector<Words> opening = WordsByLine(text.substr(0, size_t{1} << 16));
  for (const Format& format : AllFormats()) {
    if (format.claims_lines != nullptr && !opening.empty() && format.claims_lines(opening)) {
      return &format;
    }
  }
  return nullptr;
}

const Format& FormatOfTree(const Json& tree, const std::filesystem::path& file) {
  std::vector<std::string_view> known;
  for (const Format& format : AllFormats()) {
    if (format.read != nullptr) known.push_back(format.label);
    if (format.claims_tree != nullptr && tree.is_object() && format.claims_tree({tree, file})) {
      return format;
    }
  }
  throw Error(file, fmt::format("{}; give a lens file of {}",
                                tree.contains("$schema") ? "a JSON Schema, which holds no lens"
                                                         : "holds no lens in a known format",
                                fmt::join(known, ", ")));
}

void CheckAgainstOptions(const Profile& profile, const ImportOptions& options,
                         const std::filesystem::path& file) {
  if (options.size && *options.size != profile.image_size) {
    throw Error(file, fmt::format("is for {}x{} pictures; leave out --profile-size, or change the "
                                  "size with `plumbline convert --scale` or `--crop`",
                                  profile.image_size.width, profile.image_size.height));
  }
  if (options.model && options.model->index() != profile.lens.distortion().index()) {
    throw Error(file, fmt::format("holds a {} lens; leave out --profile-model, or refit it with "
                                  "`plumbline convert --as`",
                                  ModelName(profile.lens.distortion())));
  }
}

}  // namespace

Imported ImportProfile(const std::filesystem::path& file, const ImportOptions& options) {
  return ParseLensFile(ReadTextFile(file, "a lens profile", /*max_mib=*/64), options, file);
}

Imported ParseLensFile(std::string_view text, const ImportOptions& options,
                       const std::filesystem::path& file) {
  if (text.substr(0, size_t{1} << 16).find("# filename x y") != std::string_view::npos) {
    throw Error(file, "holds a board's corners, and no lens; give it to `plumbline calibrate`");
  }
  const Format* format = FormatOfLines(text);
  if (format != nullptr && text.size() > kMaxLinesMib << 20) {
    throw Error(file, fmt::format("over {} MiB of lines; keep only one camera's", kMaxLinesMib));
  }
  const Json tree = format != nullptr ? Json::object() : ParseTree(text, file);
  if (format == nullptr) format = &FormatOfTree(tree, file);

  Reading in{text, file, JsonField(tree, file), options};
  // Through our own reader, whose limits then hold for every format.
  const Profile profile = ParseProfile(ToJson(format->read(in)), file);
  CheckAgainstOptions(profile, options, file);
  if (const Pinhole& pinhole = profile.lens.pinhole();
      format->name != "plumbline" && !IsInFrame({pinhole.cx, pinhole.cy}, profile.image_size)) {
    in.notes.emplace_back("the principal point lies outside the frame; check the picture's size");
  }
  return {profile, format->name, in.refit_error_px, std::move(in.notes)};
}

}  // namespace plumbline

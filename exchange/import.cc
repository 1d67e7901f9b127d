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

std::string ReadLensFile(const std::filesystem::path& file) {
  return ReadTextFile(file, "a lens profile", /*max_mib=*/64);
}

const Format* FormatOfLines(std::string_view text, const std::filesystem::path& file) {
  const std::string_view start = text.substr(0, size_t{1} << 16);
  if (start.find("# filename x y") != std::string_view::npos) {
    throw Error(file, "holds a board's corners, and no lens; give it to `plumbline calibrate`");
  }
  const std::vector<Words> opening = WordsByLine(start, file);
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

// A file's text, parsed as its format is.
struct LensDocument {
  LensDocument(std::string_view text, const std::filesystem::path& file)
      : format(FormatOfLines(text, file)) {
    if (format != nullptr) {
      lines = WordsByLine(text, file);
    } else {
      tree = ParseTree(text, file);
      format = &FormatOfTree(tree, file);
    }
  }

  std::vector<std::string> Cameras(const Reading& in) const {
    return format->cameras != nullptr ? format->cameras(in) : std::vector<std::string>{};
  }

  const Format* format;
  std::vector<Words> lines;
  Json tree = Json::object();
};

std::string SomeOf(std::span<const std::string> names) {
  constexpr size_t kMost = 6;
  if (names.size() <= kMost) return fmt::format("{:.40}", fmt::join(names, ", "));
  return fmt::format("{:.40}, ... {:.40}", fmt::join(names.first(3), ", "), names.back());
}

size_t ChooseCamera(const Reading& in, std::span<const std::string> names) {
  const std::string& wanted = in.options.camera;
  if (wanted.empty()) {
    if (names.size() <= 1) return 0;
    in.Refuse(fmt::format("holds {} cameras ({}); choose one with --profile-camera", names.size(),
                          SomeOf(names)));
  }
  if (names.empty()) in.Refuse("holds one camera, which has no name; leave out --profile-camera");
  const auto found = std::ranges::find(names, Lowercase(wanted), Lowercase);
  if (found == names.end()) {
    in.Refuse(fmt::format("has no camera \"{:.40}\"; give --profile-camera one of {}", wanted,
                          SomeOf(names)));
  }
  if (std::ranges::count(names, *found) > 1) {
    in.Refuse(
        fmt::format("has several cameras named \"{:.40}\"; rename or remove the others", *found));
  }
  return found - names.begin();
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
  return ParseLensFile(ReadLensFile(file), options, file);
}

Imported ParseLensFile(std::string_view text, const ImportOptions& options,
                       const std::filesystem::path& file) {
  const LensDocument document(text, file);
  const Format* const format = document.format;
  Reading in{text, file, document.lines, JsonField(document.tree, file), options};
  in.camera = ChooseCamera(in, document.Cameras(in));
  // Through our own reader, whose limits then hold for every format.
  const Profile profile = ParseProfile(ToJson(format->read(in)), file);
  CheckAgainstOptions(profile, options, file);
  if (const Pinhole& pinhole = profile.lens.pinhole();
      format->name != "plumbline" && !IsInFrame({pinhole.cx, pinhole.cy}, profile.image_size)) {
    in.notes.emplace_back("the principal point lies outside the frame; check the picture's size");
  }
  return {profile, format->name, in.refit_error_px, std::move(in.notes)};
}

size_t CountCameras(const std::filesystem::path& file) {
  if (std::error_code absent; !is_regular_file(file, absent)) return 0;
  try {
    const std::string text = ReadLensFile(file);
    const LensDocument document(text, file);
    return document.Cameras({text, file, document.lines, JsonField(document.tree, file), {}})
        .size();
  } catch (const Error&) {
    return 0;
  }
}

}  // namespace plumbline

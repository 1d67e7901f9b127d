#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "plumbline/datasets/stills/still.h"

namespace plumbline {

// Every still format but JPEG, PNG, PNM and HEIF. OpenImageIO brings in some 250 libraries, which
// would add 0.2 s to every command, so this lives in a module that is loaded on first use.
struct OiioCodec {
  // `format` is OpenImageIO's name for one, or an extension.
  Still (*read)(const std::filesystem::path& file, const std::string& format);
  // The file's contents; or nothing for several pages or parts, which OpenImageIO can write only
  // to a file: `staging`. `file` is a name for errors.
  std::optional<std::string> (*encode)(const Still& still, std::string_view format,
                                       const std::filesystem::path& file,
                                       const std::filesystem::path& staging);
  // Those of every part, in the order of the still's planes.
  std::vector<std::string> (*channel_names)(const OiioHeader& header);
  // For one plane of 32-bit floats.
  std::shared_ptr<const OiioHeader> (*exr_header)(std::span<const std::string> channel_names);
};

// Throws Error if the module is missing.
const OiioCodec& Oiio();

// The module's one export.
extern "C" const OiioCodec* PlumblineOiioCodec();

}  // namespace plumbline

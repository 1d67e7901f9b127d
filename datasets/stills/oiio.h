#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "plumbline/datasets/stills/still.h"

namespace plumbline {

// Every still format but JPEG, PNG, PNM and HEIF. OpenImageIO brings in some 250 libraries, which
// would add 0.2 s to every command, so this lives in a module that is loaded on first use.
class OiioCodec {
 public:
  virtual ~OiioCodec() = default;

  // `format` is OpenImageIO's name for one, or an extension.
  virtual Still Read(const std::filesystem::path& file, const std::string& format) const = 0;
  // Returns how many pages or parts it wrote. `shown_name` stands for `file` in errors.
  virtual int Write(const Still& still, std::string_view format, const std::filesystem::path& file,
                    const std::filesystem::path& shown_name) const = 0;
};

// Throws Error if the module is missing.
const OiioCodec& Oiio();

// The module's one export.
extern "C" const OiioCodec* PlumblineOiioCodec();

}  // namespace plumbline

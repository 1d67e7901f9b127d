#pragma once

// Within the module that links OpenImageIO.

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <OpenImageIO/imageio.h>

#include "plumbline/datasets/stills/oiio.h"

namespace plumbline {

struct OiioHeader {
  std::string format;
  std::vector<OIIO::ImageSpec> parts;
};

inline constexpr const char* kStraightAlpha = "oiio:UnassociatedAlpha";
// SMPTE 12M: a decimal digit to each four bits, with flags in the bits that no digit reaches.
inline constexpr const char* kTimecode = "smpte:TimeCode";
inline constexpr uint32_t kTimecodeDigits = 0x3F7F7F3F;
inline constexpr uint32_t kDropFrame = 0x40;

inline OIIO::TypeDesc OiioType(SampleType type) {
  return std::array{OIIO::TypeUInt8, OIIO::TypeUInt16, OIIO::TypeFloat}.at(static_cast<int>(type));
}

// One line; `plugin` is a reader or writer, or null if none could be made.
template <class Plugin>
std::string OiioCause(const Plugin& plugin) {
  const std::string text = plugin ? plugin->geterror() : OIIO::geterror();
  return text.empty() ? "no cause given" : text.substr(0, text.find('\n'));
}

Still ReadWithOiio(const std::filesystem::path& file, const std::string& format);
std::optional<std::string> EncodeWithOiio(const Still& still, std::string_view format,
                                          const std::filesystem::path& file,
                                          const std::filesystem::path& staging);

}  // namespace plumbline

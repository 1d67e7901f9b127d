#include "plumbline/camera/error.h"

#include <fmt/core.h>

namespace plumbline {

Error::Error(const std::filesystem::path& file, std::string_view cause)
    : std::runtime_error(Printable(fmt::format("{}: {}", file.string(), cause))) {}

std::string Printable(std::string_view text) {
  std::string printable;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    printable += byte < 0x20 || byte == 0x7f ? fmt::format("\\x{:02x}", byte) : std::string{letter};
  }
  return printable;
}

}  // namespace plumbline

#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

namespace plumbline {

// A path under the reference data: $PLUMBLINE_SHARED, or else `shared` beside the checkout.
std::filesystem::path SharedPath(std::string_view relative);

#define SKIP_WITHOUT_SHARED_DATA()                  \
  if (!std::filesystem::exists(SharedPath("data"))) \
  GTEST_SKIP() << "no reference data at " << SharedPath("data")

// A folder that lasts as long as one test.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }
  std::filesystem::path Write(std::string_view name, std::string_view contents) const;

 private:
  std::filesystem::path path_;
};

}  // namespace plumbline

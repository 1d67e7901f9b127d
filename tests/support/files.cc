#include "plumbline/support/files.h"

#include <cstdlib>
#include <fstream>
#include <random>

namespace plumbline {

std::filesystem::path SharedPath(std::string_view relative) {
  const char* chosen = std::getenv("PLUMBLINE_SHARED");  // NOLINT(concurrency-mt-unsafe)
  return std::filesystem::path(chosen != nullptr ? chosen : PLUMBLINE_SOURCE_DIR "/../shared") /
         relative;
}

ScratchFolder::ScratchFolder()
    : path_(std::filesystem::temp_directory_path() /
            ("plumbline-test-" + std::to_string(std::random_device()()))) {
  std::filesystem::create_directories(path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::Write(std::string_view name, std::string_view contents) const {
  std::ofstream(path_ / name, std::ios::binary) << contents;
  return path_ / name;
}

}  // namespace plumbline

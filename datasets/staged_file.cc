#include "plumbline/datasets/staged_file.h"

#include <cerrno>
#include <fstream>
#include <mutex>
#include <random>
#include <set>
#include <system_error>

#include <fmt/core.h>

#include "plumbline/camera/error.h"

namespace plumbline {
namespace {

struct UnfinishedFiles {
  std::mutex mutex;
  std::set<std::filesystem::path> paths;
};

UnfinishedFiles& Unfinished() {
  static auto* const files = new UnfinishedFiles;  // A signal may come while the program exits.
  return *files;
}

Error Unwritable(const std::filesystem::path& file, std::error_code cause) {
  return {file, fmt::format("cannot be written ({}); choose another place", cause.message())};
}

}  // namespace

StagedFile::StagedFile(const std::filesystem::path& destination,
                       std::span<const std::filesystem::path> inputs)
    : destination_(destination) {
  std::error_code absent;
  if (std::filesystem::exists(destination, absent)) {
    if (!std::filesystem::is_regular_file(destination, absent)) {
      throw Error(destination, "is a folder or a device; name a file to write");
    }
    for (const std::filesystem::path& input : inputs) {
      if (std::filesystem::equivalent(input, destination, absent)) {
        throw Error(destination, "is also an input, and would be lost; choose another name");
      }
    }
  }
  staging_ = destination.parent_path() / fmt::format(".plumbline-{:08x}{}", std::random_device()(),
                                                     destination.extension().string());
  const std::scoped_lock lock(Unfinished().mutex);
  if (!std::ofstream(staging_)) throw Unwritable(destination, {errno, std::generic_category()});
  Unfinished().paths.insert(staging_);
}

StagedFile::~StagedFile() {
  std::error_code already_committed;
  std::filesystem::remove(staging_, already_committed);
  const std::scoped_lock lock(Unfinished().mutex);
  Unfinished().paths.erase(staging_);
}

void StagedFile::AbandonAll() {
  Unfinished().mutex.lock();
  std::error_code already_committed;
  for (const auto& path : Unfinished().paths) std::filesystem::remove(path, already_committed);
}

void StagedFile::Commit() {
  std::error_code error;
  std::filesystem::rename(staging_, destination_, error);
  if (error) throw Unwritable(destination_, error);
}

void StagedFile::Commit(std::string_view contents) {
  std::ofstream stream(staging_, std::ios::binary);
  stream << contents;
  stream.close();
  if (!stream) throw Unwritable(destination_, {errno, std::generic_category()});
  Commit();
}

}  // namespace plumbline

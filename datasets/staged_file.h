#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace plumbline {

// An output that takes its name only once it is complete. Until then it is a hidden file beside
// the destination, with the same extension, and is removed if the job fails.
class StagedFile {
 public:
  // Throws Error at once if the destination cannot be written, or is one of `inputs`.
  explicit StagedFile(const std::filesystem::path& destination,
                      std::span<const std::filesystem::path> inputs = {});
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  // Where to write.
  const std::filesystem::path& path() const { return staging_; }
  void Commit();
  // Writes `contents`, then commits.
  void Commit(std::string_view contents);

  // For a program that is about to be killed: removes every unfinished file, and blocks any thread
  // that then starts or drops one.
  static void AbandonAll();

 private:
  std::filesystem::path destination_;
  std::filesystem::path staging_;
};

}  // namespace plumbline

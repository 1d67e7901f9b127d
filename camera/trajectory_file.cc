#include "plumbline/camera/trajectory_file.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "plumbline/camera/error.h"
#include "plumbline/camera/text_file.h"
#include "plumbline/camera/text_table.h"

namespace plumbline {
namespace {

constexpr std::string_view kColumns = "time x y z qx qy qz qw";

// Writers that align their columns mix tabs with spaces.
std::vector<std::string_view> TumCells(std::string_view line) {
  std::vector<std::string_view> cells;
  for (const std::string_view cell : SplitRow(line)) {
    if (ParseNumber(cell)) {
      cells.push_back(cell);
    } else {
      std::ranges::copy(SplitRow(cell), std::back_inserter(cells));
    }
  }
  return cells;
}

void CheckHeading(std::string_view line) {
  std::string letters = Lowercase(std::string(line));
  std::erase_if(letters, [](char letter) { return letter < 'a' || letter > 'z'; });
  if (letters.find("qwqx") != std::string::npos) {
    throw Error(fmt::format("its quaternions begin with qw; reorder them as \"{}\"", kColumns));
  }
}

TimedPose PoseInRow(std::span<const std::string_view> cells) {
  std::array<double, 8> numbers = {};
  if (cells.size() != numbers.size()) {
    throw Error(fmt::format("{} columns; give the eight of \"{}\"", cells.size(), kColumns));
  }
  std::ranges::transform(cells, numbers.begin(), [](std::string_view cell) -> double {
    const std::optional<double> number = ParseNumber(cell);
    if (number && std::abs(*number) < 1e12) return *number;
    throw Error(fmt::format(R"("{}" is not a number below 1e12; give "{}", in seconds)",
                            Printable(cell), kColumns));
  });
  const auto [time_s, x, y, z, qx, qy, qz, qw] = numbers;
  const Eigen::Quaterniond rotation(qw, qx, qy, qz);
  if (std::abs(rotation.norm() - 1) > 0.01) {
    throw Error(fmt::format("the quaternion's length is {:.3g}, not 1; give \"{}\"",
                            rotation.norm(), kColumns));
  }
  return {time_s, {rotation.normalized(), {x, y, z}}};
}

}  // namespace

std::vector<TimedPose> ReadTum(const std::filesystem::path& file) {
  return ParseTum(ReadTextFile(file, "a trajectory", 512), file);
}

std::vector<TimedPose> ParseTum(std::string_view text, const std::filesystem::path& file) {
  std::vector<TimedPose> poses;
  ForEachLine(text, file, [&](std::string_view line) {
    const std::vector<std::string_view> cells = TumCells(line);
    if (cells.empty()) return;
    const auto numbers =
        std::ranges::count_if(cells, [](auto cell) { return ParseNumber(cell).has_value(); });
    const bool is_heading = poses.empty() && 2 * numbers <= std::ssize(cells);
    if (is_heading || cells.front().starts_with('#')) return CheckHeading(line);
    const TimedPose pose = PoseInRow(cells);
    if (!poses.empty() && pose.time_s < poses.back().time_s) {
      throw Error("it is earlier than the line before; sort the poses by time");
    }
    // Motion-capture logs repeat a time now and then.
    if (poses.empty() || pose.time_s > poses.back().time_s + 1e-7) poses.push_back(pose);
  });
  if (poses.size() < 2) {
    throw Error(file, fmt::format("holds fewer than two poses; give lines of \"{}\"", kColumns));
  }
  return poses;
}

std::string ToTum(std::span<const TimedPose> poses) {
  std::string text = fmt::format("# {}\n", kColumns);
  for (const auto& [time_s, pose] : poses) {
    const auto& [rotation, position] = pose;
    text += fmt::format("{:.9f} {:.6f} {:.6f} {:.6f} {:.9f} {:.9f} {:.9f} {:.9f}\n", time_s,
                        position.x(), position.y(), position.z(), rotation.x(), rotation.y(),
                        rotation.z(), rotation.w());
  }
  return text;
}

}  // namespace plumbline

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <sstream>

#include <fmt/core.h>

#include "plumbline/calib/corners_file.h"
#include "plumbline/camera/error.h"
#include "plumbline/camera/text_file.h"

namespace plumbline {
namespace {

// A picture's corners, row by row; absent where the file says to skip one.
struct VnlPicture {
  std::string name;
  std::vector<std::optional<Pixel>> corners;
};

std::optional<double> ParseNumber(std::string_view word) {
  double number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc() || end != word.data() + word.size() || !std::isfinite(number)) return {};
  return number;
}

std::vector<VnlPicture> ReadVnlPictures(const std::filesystem::path& file) {
  std::string text = ReadTextFile(file, "a corners file", /*max_mib=*/512);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::istringstream lines(std::move(text));
  std::vector<VnlPicture> pictures;
  std::string line;
  for (int number = 1; std::getline(lines, line); ++number) {
    std::string name, x, y, level, extra;
    std::istringstream(line) >> name >> x >> y >> level >> extra;
    if (name.empty() || name.starts_with('#')) continue;
    if (pictures.empty() || pictures.back().name != name) pictures.push_back({name});
    const bool skipped = x == "-" || level == "-" || ParseNumber(level).value_or(0) < 0;
    const bool level_fits = level.empty() || level.starts_with('#') ||
                            (ParseNumber(level) && (extra.empty() || extra.starts_with('#')));
    if (skipped) {
      pictures.back().corners.emplace_back();
    } else if (ParseNumber(x) && ParseNumber(y) && level_fits) {
      pictures.back().corners.emplace_back(Pixel(*ParseNumber(x), *ParseNumber(y)));
    } else {
      throw Error(file, fmt::format("line {} is \"{:.60}\"; it must be \"filename x y level\", "
                                    "separated by spaces, or start with #",
                                    number, line));
    }
  }
  return pictures;
}

// With the right row length, a corner's two neighbours in a column are on opposite sides of it, and
// so are those in a row.
int RowLength(const VnlPicture& picture) {
  const auto& corners = picture.corners;
  const int count = static_cast<int>(corners.size());
  const auto kink = [&](int middle, int step) {
    const auto &a = corners[middle - step], &b = corners[middle], &c = corners[middle + step];
    return a && b && c ? (*a - 2 * *b + *c).norm() / ((*a - *c).norm() + 1e-9) : 0.0;
  };
  std::map<double, int> by_kinks;
  for (int length = 3; length <= std::min(count / 3, kMaxBoardSide); ++length) {
    if (count % length != 0) continue;
    double sum = 0;
    for (int i = 0; i < count; ++i) {
      if (i % length != 0 && (i + 1) % length != 0) sum += kink(i, 1);
      if (i >= length && i + length < count) sum += kink(i, length);
    }
    by_kinks[sum] = length;
  }
  return by_kinks.empty() ? 0 : by_kinks.begin()->second;
}

}  // namespace

Observations ReadVnlCorners(const std::filesystem::path& file) {
  const std::vector<VnlPicture> pictures = ReadVnlPictures(file);
  const auto found = [](const VnlPicture& picture) {
    return std::ranges::count_if(picture.corners, [](const auto& corner) { return !!corner; });
  };
  const auto fullest = std::ranges::max_element(pictures, {}, found);
  const int columns = fullest == pictures.end() ? 0 : RowLength(*fullest);
  if (columns == 0) {
    throw Error(file, "no picture in it has a whole grid of corners; run mrgingham again");
  }
  const int count = static_cast<int>(fullest->corners.size());

  Observations seen{.board = {.size = {columns, count / columns}}};
  for (const VnlPicture& picture : pictures) {
    // mrgingham counts from whichever corner is top-left in the picture.
    View view{
        .index = static_cast<int>(seen.views.size()), .source = picture.name, .anchored = false};
    if (found(picture) > 0 && std::ssize(picture.corners) != count) {
      throw Error(file, fmt::format("{} has {} corners where others have {}; give each a line",
                                    picture.name, picture.corners.size(), count));
    }
    for (int i = 0; i < std::ssize(picture.corners); ++i) {
      const int row = i / columns;
      if (picture.corners[i]) view.corners.push_back({{i % columns, row}, *picture.corners[i]});
    }
    if (view.corners.empty()) view.dropped = "no board found";
    seen.views.push_back(std::move(view));
  }
  return seen;
}

}  // namespace plumbline

#include "plumbline/tools/point_lines.h"

#include <algorithm>
#include <charconv>
#include <istream>
#include <memory>
#include <optional>
#include <regex>

#include <fmt/format.h>

#include "plumbline/camera/error.h"
#include "plumbline/camera/text_file.h"

namespace plumbline {
namespace {

constexpr size_t kMaxPointLineBytes = 4096;
constexpr int kMaxHeadings = 100;
constexpr std::string_view kNotAPoint = "is not a point; give two numbers a line, as in 412.5,96";

std::string_view WithoutPadding(std::string_view text) {
  const auto is_padding = [](char c) { return c == ' ' || c == '\t' || c == '"'; };
  while (!text.empty() && is_padding(text.front())) text.remove_prefix(1);
  while (!text.empty() && (is_padding(text.back()) || text.back() == ',' || text.back() == ';')) {
    text.remove_suffix(1);
  }
  return text;
}

std::optional<double> ParseCoordinate(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  std::string with_point;
  if (text.find(',') != std::string_view::npos) {
    with_point = text;
    std::ranges::replace(with_point, ',', '.');
    text = with_point;
  }
  double value = 0;
  const char* const end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

size_t FindSeparator(std::string_view line) {
  for (const char separator : {';', '\t', ',', ' '}) {
    if (const size_t at = line.find(separator); at != std::string_view::npos) return at;
  }
  return line.size();
}

bool Mentions(std::string_view text, const char* pattern) {
  return std::regex_search(text.begin(), text.end(), std::regex(pattern, std::regex::icase));
}

// Words, with no number in a column of its own: a mistyped or missing point must not pass for a
// heading, or each later answer would stand one row too high.
bool IsHeading(std::string_view line) {
  return !Mentions(line, R"((^|[,;\t])[ "(\[]*([-+.]*\d|(#?n/?a|nan|null|none)\b))");
}

bool NamesYFirst(std::string_view first, std::string_view second) {
  return Mentions(first, "(^|[^a-z])(y|v|row)([^a-z]|$)") &&
         Mentions(second, "(^|[^a-z])(x|u|col|column)([^a-z]|$)");
}

}  // namespace

void PointReader::Refuse(std::string_view line, std::string_view cause) const {
  throw Error(fmt::format("standard input, line {}: \"{}\" {}", line_number_,
                          Printable(line.substr(0, 60)), cause));
}

void PointReader::Parse(std::string_view line, std::vector<Pixel>& points) {
  if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
  const std::string_view text = WithoutPadding(line);
  // Not every #, which also begins a spreadsheet's "#N/A".
  if (text.empty() || text == "#" || text.starts_with("# ")) return;
  const size_t at = FindSeparator(text);
  const std::string_view first = WithoutPadding(text.substr(0, at));
  const std::string_view second = WithoutPadding(text.substr(std::min(at + 1, text.size())));
  // In "1,2,3" the second comma is a third column's, and not a decimal one.
  const bool is_pair = !second.empty() && !first.empty() &&
                       (text[at] != ',' || second.find(',') == std::string_view::npos);
  const auto x = is_pair ? ParseCoordinate(first) : std::nullopt;
  const auto y = is_pair ? ParseCoordinate(second) : std::nullopt;
  if (x && y) {
    points.emplace_back(*x, *y);
    has_seen_point_ = true;
    return;
  }
  if (line.find('\0') != std::string_view::npos) Refuse(line, "is not UTF-8 text; save it as that");
  if (has_seen_point_ || !IsHeading(text) || ++headings_ > kMaxHeadings) Refuse(line, kNotAPoint);
  if (NamesYFirst(first, second)) Refuse(line, "puts y first; give x, then y");
  if (!doubtful_heading_ && Mentions(text, R"(\b\d)")) doubtful_heading_ = line;
}

bool PointReader::Read(std::vector<Pixel>& points) {
  // Waits for one byte only, so that a program at the other end of a pipe can take turns with us.
  constexpr std::streamsize kChunkBytes = 1 << 20;
  const size_t kept = pending_.size();
  pending_.resize(kept + kChunkBytes);
  std::streamsize count = input_.read(&pending_[kept], 1).gcount();
  const bool at_end = count == 0;
  while (count < kChunkBytes && input_.readsome(&pending_[kept + count], kChunkBytes - count) > 0) {
    count += input_.gcount();
  }
  if (input_.bad()) throw Error("standard input cannot be read; pipe in lines of x,y");
  pending_.resize(kept + count);
  if (at_end) pending_ += '\n';

  points.clear();
  size_t start = 0;
  for (size_t i = 0; i < pending_.size(); ++i) {
    const char c = pending_[i];
    if (c != '\n' && c != '\r' && i - start < kMaxPointLineBytes) continue;
    const std::string_view line(&pending_[start], i - start);
    if (line.size() >= kMaxPointLineBytes) Refuse(line, "is too long; give one x,y a line");
    Parse(line, points);
    line_number_ += c == '\r' || !(after_return_ && line.empty()) ? 1 : 0;
    after_return_ = c == '\r';
    start = i + 1;
  }
  pending_.erase(0, start);
  if (at_end && !has_seen_point_ && doubtful_heading_) {
    throw Error(fmt::format("standard input holds no points: \"{}\" {}",
                            Printable(doubtful_heading_->substr(0, 60)), kNotAPoint));
  }
  return !at_end || !points.empty();
}

}  // namespace plumbline

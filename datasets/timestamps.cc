#include "plumbline/datasets/timestamps.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <regex>
#include <sstream>

#include <fmt/format.h>

#include "plumbline/camera/error.h"
#include "plumbline/camera/text_file.h"
#include "plumbline/datasets/footage_files.h"

namespace plumbline {
namespace {

constexpr size_t kMaxLineLength = 2000;

// A double alone would round nanoseconds since 1970 to 256 of them.
struct Reading {
  int64_t whole = 0;
  double fraction = 0;

  double Since(const Reading& start) const {
    return static_cast<double>(whole - start.whole) + (fraction - start.fraction);
  }
};

std::optional<Reading> ParseReading(std::string text) {
  std::ranges::replace(text, ',', '.');
  if (text.starts_with('+')) text.erase(0, 1);
  const char* const end = text.data() + text.size();
  double value = 0;
  const auto parsed = std::from_chars(text.data(), end, value);
  if (parsed.ec != std::errc() || parsed.ptr != end || !(std::abs(value) < 4e18)) return {};
  Reading reading;
  const char* const point = std::from_chars(text.data(), end, reading.whole).ptr;
  if (value < 0 || text.find_first_of("eE") != std::string::npos) {
    reading.whole = static_cast<int64_t>(value);
    reading.fraction = value - std::trunc(value);
  } else {
    std::from_chars(point, end, reading.fraction);
  }
  return reading;
}

std::string Trimmed(std::string_view text) {
  constexpr std::string_view kPadding = " \t\"'";
  const size_t first = text.find_first_not_of(kPadding);
  if (first == std::string_view::npos) return "";
  return std::string(text.substr(first, text.find_last_not_of(kPadding) + 1 - first));
}

// A row's cells, less the empty ones. Beside semicolons and tabs, a comma is a decimal mark.
std::vector<std::string> Cells(const std::string& line) {
  char separator = ' ';
  for (const char stronger : {',', '\t', ';'}) {
    if (line.find(stronger) != std::string::npos) separator = stronger;
  }
  std::vector<std::string> cells;
  std::istringstream stream(line);
  for (std::string cell; std::getline(stream, cell, separator);) {
    if (cell = Trimmed(cell); !cell.empty()) cells.push_back(cell);
  }
  return cells;
}

TimeUnit UnitInHeader(const std::string& header) {
  // The Matroska timecode format, which rpicam-vid writes, is in milliseconds.
  constexpr std::array kSpellings = {
      std::pair(TimeUnit::kMilliseconds,
                "(timecode|timestamp) format v2|ms|msecs?|millis(econds?)?"),
      std::pair(TimeUnit::kMicroseconds, "us|µs|μs|usecs?|micros(econds?)?"),
      std::pair(TimeUnit::kNanoseconds, "ns|nsecs?|nanos(econds?)?"),
      std::pair(TimeUnit::kSeconds, "s|secs?|seconds?")};
  for (const auto& [unit, words] : kSpellings) {
    const std::regex word(fmt::format(R"((^|[ _\[(,;/"#\t])({})($|[ _\]),;"\t]))", words));
    if (std::regex_search(Lowercase(header), word)) return unit;
  }
  return TimeUnit::kAuto;
}

double NanosecondsIn(TimeUnit unit) {
  return std::pow(1000.0, static_cast<int>(TimeUnit::kNanoseconds) - static_cast<int>(unit));
}

struct TimeRow {
  Reading time;
  std::string file_name;
};

struct TimeTable {
  TimeUnit stated_unit = TimeUnit::kAuto;
  std::vector<TimeRow> rows;
};

// Nothing for a line that holds no number, such as a title.
std::optional<TimeRow> ParseRow(const std::vector<std::string>& cells, const std::string& line) {
  std::vector<Reading> numbers;
  TimeRow row;
  bool has_words = false;
  for (const std::string& cell : cells) {
    if (const auto number = ParseReading(cell)) {
      numbers.push_back(*number);
    } else if (HasStillExtension(cell)) {
      row.file_name = cell.substr(cell.find_last_of("/\\") + 1);
    } else {
      has_words = true;
    }
  }
  if (numbers.empty() && !row.file_name.empty()) {
    throw Error(fmt::format("\"{}\" has no time; write one as a plain number", line));
  }
  if (numbers.empty() || (has_words && row.file_name.empty())) return std::nullopt;
  if (numbers.size() > 1) {
    throw Error(
        fmt::format("\"{}\" has more than one number; keep one time a line, written with "
                    "a decimal point",
                    line));
  }
  row.time = numbers.front();
  return row;
}

void AddLine(const std::string& line, TimeTable& table) {
  if (line.size() > kMaxLineLength) throw Error("too long; give one time a line");
  const std::vector<std::string> cells = Cells(line);
  const bool is_comment = cells.empty() || cells.front().starts_with('#');
  if (const auto row = is_comment ? std::nullopt : ParseRow(cells, line)) {
    if (!table.rows.empty() && !(row->time.Since(table.rows.back().time) > 0)) {
      throw Error(fmt::format("\"{}\" is not later than the line before; times must rise", line));
    }
    table.rows.push_back(*row);
  } else if (!table.rows.empty()) {
    if (!is_comment) throw Error(fmt::format("\"{}\" is not a time; correct or remove it", line));
  } else if (!cells.empty()) {
    if (const TimeUnit unit = UnitInHeader(line); unit != TimeUnit::kAuto) table.stated_unit = unit;
  }
}

TimeTable ReadTimeTable(const std::filesystem::path& file) {
  const std::string text = ReadTextFile(file, "a list of times", 256);
  const char line_end = text.find('\n') == std::string::npos ? '\r' : '\n';
  std::istringstream lines(text);
  TimeTable table;
  std::string line;
  for (int number = 1; std::getline(lines, line, line_end); ++number) {
    std::erase(line, '\r');
    try {
      AddLine(line, table);
    } catch (const Error& fault) {
      throw Error(file, fmt::format("line {}: {}", number, fault.what()));
    }
  }
  if (table.rows.empty()) throw Error(file, "holds no times; give one time a line");
  return table;
}

// Steps such as 0.033 are seconds, and only nanoseconds since 1970 reach 10^17. Anything else has
// two readings: 33 may be milliseconds, or the seconds of a time lapse.
TimeUnit OnlySensibleUnit(const std::filesystem::path& file, const std::vector<TimeRow>& rows) {
  const double span = rows.back().time.Since(rows.front().time);
  const double step = span / std::max(1.0, static_cast<double>(rows.size() - 1));
  if (step >= 1 / 500.0 && step <= 1 / 2.0) return TimeUnit::kSeconds;
  if (rows.front().time.Since({}) >= 1e17) return TimeUnit::kNanoseconds;
  throw Error(file, fmt::format("no unit is stated, and steps of {:g} could be in more than one; "
                                "add --time-unit s, ms, us or ns",
                                step));
}

}  // namespace

std::vector<Timestamp> ReadTimestamps(const std::filesystem::path& file, TimeUnit unit) {
  const TimeTable table = ReadTimeTable(file);
  if (unit == TimeUnit::kAuto) unit = table.stated_unit;
  if (unit == TimeUnit::kAuto) unit = OnlySensibleUnit(file, table.rows);
  std::vector<Timestamp> timestamps;
  for (const TimeRow& row : table.rows) {
    const double time_ns = row.time.Since(table.rows.front().time) * NanosecondsIn(unit);
    if (time_ns > 1e18) throw Error(file, "its times span over 30 years; check --time-unit");
    timestamps.push_back({std::llround(time_ns), row.file_name});
  }
  return timestamps;
}

}  // namespace plumbline

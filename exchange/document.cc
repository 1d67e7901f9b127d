#include "plumbline/exchange/document.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/core.h>
#include <pugixml.hpp>
#include <yaml-cpp/yaml.h>

#include "plumbline/camera/error.h"
#include "plumbline/camera/text_file.h"

namespace plumbline {
namespace {

constexpr std::string_view kBlank = " \t\r\n";
// yaml-cpp reads about a megabyte a second.
constexpr size_t kMaxYamlMib = 2;
constexpr size_t kMaxKeys = 256;
constexpr std::string_view kTooLarge =
    "too large or too deeply nested for a lens file; check the path";

// A parser's time and memory go by the words and brackets, which take far less time to count.
void CheckWordCount(std::string_view text, const std::filesystem::path& file) {
  constexpr size_t kMaxMillions = 4;
  size_t count = 0;
  bool was_gap = true;
  for (const char letter : text) {
    const bool is_gap = static_cast<unsigned char>(letter) <= ' ' || letter == ',';
    if ((was_gap && !is_gap) || letter == '[' || letter == '{' || letter == '<') ++count;
    if (count > kMaxMillions * 1'000'000) {
      throw Error(file, fmt::format("over {} million words and numbers; keep only the lens's",
                                    kMaxMillions));
    }
    was_gap = is_gap;
  }
}

Words Split(std::string_view text, std::string_view separators) {
  Words words;
  size_t start = 0;
  while ((start = text.find_first_not_of(separators, start)) != std::string_view::npos) {
    words.push_back(text.substr(start, text.find_first_of(separators, start) - start));
    start += words.back().size();
  }
  return words;
}

// Turns a library's tree into JSON, within bounds that a YAML alias cannot multiply.
class TreeBuilder {
 public:
  explicit TreeBuilder(const std::filesystem::path& file) : file_(file) {}

  Json FromYaml(const YAML::Node& node, int depth) {
    Spend(depth, node.IsScalar() ? node.Scalar().size() : 0);
    if (node.IsScalar()) return ValueOfWord(node.Scalar());
    Json json = node.IsMap() ? Json::object() : node.IsSequence() ? Json::array() : Json();
    for (const auto& child : node) {
      if (node.IsMap()) {
        Add(json, child.first.Scalar(), FromYaml(child.second, depth + 1));
      } else {
        json.push_back(FromYaml(child, depth + 1));
      }
    }
    return json;
  }

  // As OpenCV writes it: a list is words in a row, or elements named "_".
  Json FromXml(const pugi::xml_node& node, int depth) {
    if (depth > kMaxDepth) throw Error(file_, kTooLarge);
    Json object = Json::object();
    Json list = Json::array();
    for (const pugi::xml_node& child : node) {
      if (child.type() != pugi::node_element) {
        for (std::string_view word : Split(child.value(), kBlank)) {
          if (word.starts_with('"')) word.remove_prefix(1);
          if (word.ends_with('"')) word.remove_suffix(1);
          list.push_back(ValueOfWord(word));
        }
      } else if (child.name() == std::string_view("_")) {
        list.push_back(FromXml(child, depth + 1));
      } else {
        Add(object, child.name(), FromXml(child, depth + 1));
      }
    }
    if (!object.empty()) return object;
    return std::move(list.size() == 1 ? list.front() : list);
  }

 private:
  static constexpr int kMaxDepth = 32;

  void Spend(int depth, size_t text_bytes) {
    bytes_left_ -= static_cast<int64_t>(sizeof(Json) + text_bytes);
    if (depth > kMaxDepth || bytes_left_ < 0) throw Error(file_, kTooLarge);
  }

  void Add(Json& object, const std::string& key, Json value) {
    Spend(0, key.size());
    if (object.size() == kMaxKeys) {
      throw Error(file_, fmt::format("over {} keys in one place; check the path", kMaxKeys));
    }
    if (!object.emplace(Lowercase(key), std::move(value)).second) {
      throw Error(file_, fmt::format("the key \"{:.40}\" appears twice; remove one", key));
    }
  }

  const std::filesystem::path& file_;
  int64_t bytes_left_ = int64_t{32} << 20;
};

// Echoed messages repeat a camera under new headers, and OpenCV appends further keys.
void MergeDocument(Json& tree, const Json& document, const std::filesystem::path& file) {
  if (!document.is_object()) return;
  for (const auto& [key, value] : document.get_ref<const Json::object_t&>()) {
    if (*tree.emplace(key, Json(value)).first != value && key != "header") {
      throw Error(file, fmt::format("its YAML documents differ in \"{:.40}\"; keep only one of "
                                    "the parts between --- lines",
                                    key));
    }
    if (tree.size() > kMaxKeys) throw Error(file, kTooLarge);
  }
}

Json ParseYaml(std::string text, const std::filesystem::path& file) {
  // yaml-cpp takes CR only before LF.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  // OpenCV's first line is no valid directive.
  if (const size_t header = text.find("%YAML:"); header != std::string::npos) text[header] = '#';
  if (text.size() > kMaxYamlMib << 20) {
    throw Error(file, fmt::format("over {} MiB of YAML; keep only the lens's keys", kMaxYamlMib));
  }
  TreeBuilder builder(file);
  Json tree = Json::object();
  size_t start = 0;
  try {
    // One document at a time, since YAML::LoadAll may never return from a stray comma.
    while (start < text.size()) {
      const size_t end = std::min(text.find("\n---", start + 1), text.size());
      MergeDocument(tree, builder.FromYaml(YAML::Load(text.substr(start, end - start)), 0), file);
      start = end;
    }
    return tree;
  } catch (const YAML::Exception& error) {
    // So yaml-cpp words its own limit of nesting.
    if (error.msg == YAML::ErrorMsg::BAD_FILE) throw Error(file, kTooLarge);
    const auto lines_before = std::ranges::count(std::string_view(text).substr(0, start), '\n');
    throw Error(file, fmt::format("not a known lens file, or not valid YAML (line {}: {:.100}); "
                                  "correct it or write it again",
                                  lines_before + error.mark.line + 1, error.msg));
  }
}

Json ParseXml(std::string_view text, const std::filesystem::path& file) {
  CheckWordCount(text, file);
  pugi::xml_document document;
  if (const auto result = document.load_buffer(text.data(), text.size()); !result) {
    throw Error(file, fmt::format("not valid XML ({}); correct it or write it again",
                                  result.description()));
  }
  return TreeBuilder(file).FromXml(document.document_element(), 0);
}

// OpenCV escapes apostrophes, and like Python it writes NaN and infinity as bare words. Those
// become text, so that they are refused only where a lens needs a number.
std::string AsStandardJson(std::string_view text) {
  std::string json;
  size_t copied = 0;
  const auto copy_to = [&](size_t end) {
    json += text.substr(copied, end - copied);
    copied = end;
  };
  bool is_quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    const auto is_at = [&](std::string_view part) { return text.substr(at).starts_with(part); };
    if (letter == '"') {
      is_quoted = !is_quoted;
    } else if (is_quoted) {
      if (letter != '\\') continue;
      if (is_at("\\'")) {
        copy_to(at);
        ++copied;
      }
      ++at;
    } else if (letter == '/') {
      const std::string_view closing = is_at("/*") ? "*/" : "\n";
      at = std::min(text.find(closing, at + 2), text.size()) + closing.size() - 1;
    } else if ((letter == 'N' && (is_at("Nan") || is_at("NaN"))) ||
               (letter == 'I' && is_at("Inf"))) {
      copy_to(text.find_last_not_of("-.", at - 1) + 1);
      json += '"';
      copy_to(at + (is_at("Infinity") ? 8 : 3));
      json += '"';
      at = copied - 1;
    }
  }
  return json.append(text.substr(copied));
}

// A Python dictionary is YAML too, but for the b'...' in which mrcal keeps its observations.
std::string WithoutPythonBytes(std::string_view text) {
  const size_t start = text.find("b'", text.find("'optimization_inputs'"));
  const size_t end = start == std::string_view::npos ? start : text.find('\'', start + 2);
  if (end == std::string_view::npos) return std::string(text);
  return fmt::format("{}'{}", text.substr(0, start), text.substr(end));
}

}  // namespace

Json ParseTree(std::string_view text, const std::filesystem::path& file) {
  const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  const auto start = text.substr(std::min(text.find_first_not_of(kBlank), text.size()));
  if (start.starts_with('<')) return ParseXml(start, file);
  if (has("'lensmodel'") || has("\"lensmodel\"")) {
    return ParseYaml(WithoutPythonBytes(text), file);
  }
  if (start.substr(0, 1).find_first_of("{[/") != 0) return ParseYaml(std::string(text), file);
  CheckWordCount(text, file);
  return ParseJson(AsStandardJson(text), file);
}

std::vector<Words> WordsByLine(std::string_view text, const std::filesystem::path& file) {
  CheckWordCount(text, file);
  std::vector<Words> lines;
  for (const std::string_view line : Split(text, "\r\n")) {
    Words words = Split(line.substr(0, line.find('#')), " \t,");
    if (!words.empty()) lines.push_back(std::move(words));
  }
  return lines;
}

Json ValueOfWord(std::string_view word) {
  if (word == "true" || word == "false") return word == "true";
  const std::string_view digits = word.substr(word.starts_with('+') ? 1 : 0);
  const char* const last = std::to_address(digits.end());
  double number = 0;
  const auto [end, error] = std::from_chars(std::to_address(digits.begin()), last, number);
  return error == std::errc() && end == last && std::isfinite(number) ? Json(number) : Json(word);
}

}  // namespace plumbline

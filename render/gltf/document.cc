#include "plumbline/render/gltf/document.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include <fmt/core.h>

#include "plumbline/camera/error.h"
#include "plumbline/render/asset.h"
#include "plumbline/render/gltf/json_check.h"

namespace plumbline {
namespace {

constexpr int64_t kMaxModelNumbers = 200'000'000;

template <class Number>
Number Load(const char* bytes) {
  Number number;
  std::memcpy(&number, bytes, sizeof number);
  return number;
}

struct ComponentType {
  int id;
  size_t bytes;
  double one;  // What stands for 1 in a normalised accessor.
  double (*load)(const char*);
};

template <class Number>
constexpr ComponentType TypeFor(int id) {
  return {id, sizeof(Number),
          std::is_integral_v<Number> ? 1.0 * std::numeric_limits<Number>::max() : 1,
          [](const char* bytes) { return static_cast<double>(Load<Number>(bytes)); }};
}

const ComponentType& FindComponentType(const GltfDocument& document, int id) {
  static constexpr std::array kTypes = {TypeFor<int8_t>(5120),   TypeFor<uint8_t>(5121),
                                        TypeFor<int16_t>(5122),  TypeFor<uint16_t>(5123),
                                        TypeFor<uint32_t>(5125), TypeFor<float>(5126)};
  const auto* found = std::ranges::find(kTypes, id, &ComponentType::id);
  if (found == kTypes.end()) document.Refuse(fmt::format("componentType {} is not glTF's", id));
  return *found;
}

// What tinygltf may read: files within the model's folder, and no URL.
struct NamedFiles {
  const GltfDocument& document;
  std::filesystem::path folder;
  std::vector<std::filesystem::path>& read;
  int64_t total_bytes = 0;

  // It joins each name to the folder, and then to ".", which is not absolute.
  bool Has(const std::filesystem::path& file) const {
    if (!file.is_absolute()) return false;
    const std::filesystem::path within = file.lexically_normal().lexically_relative(folder);
    if (within.empty() || *within.begin() == "..") {
      document.Refuse(fmt::format("it names {:.200}, which is outside its folder", within.string()),
                      "move that file in, or export the model as one .glb");
    }
    std::error_code absent;
    return is_regular_file(folder / within, absent);
  }

  std::string Read(const std::filesystem::path& file) {
    std::string contents = ReadAsset(read.emplace_back(file.lexically_normal()), "part of a model");
    total_bytes += std::ssize(contents);
    if (total_bytes > kMaxModelBytes) document.Refuse("its files are over 2 GiB", "simplify it");
    return contents;
  }

  tinygltf::FsCallbacks Callbacks() {
    return {
        [](const std::string& file, void* self) {
          return static_cast<NamedFiles*>(self)->Has(file);
        },
        [](const std::string& file, void*) { return file; },
        [](std::vector<unsigned char>* bytes, std::string*, const std::string& file, void* self) {
          const std::string contents = static_cast<NamedFiles*>(self)->Read(file);
          bytes->assign(contents.begin(), contents.end());
          return true;
        },
        nullptr, this};
  }
};

// Decoding waits until a material needs the image, and its buffer view has been checked.
bool KeepEncoded(tinygltf::Image* image, int /*index*/, std::string* /*error*/,
                 std::string* /*warning*/, int /*width*/, int /*height*/,
                 const unsigned char* bytes, int size, void* /*user*/) {
  if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
  return true;
}

}  // namespace

GltfDocument::GltfDocument(std::string_view bytes, std::filesystem::path file)
    : file_(std::move(file)), files_{file_} {
  Parse(bytes);
  if (!model_.asset.version.starts_with('2')) Refuse("it is not glTF 2.0");
  constexpr auto kKnown = std::to_array<std::string_view>(
      {"KHR_lights_punctual", "KHR_materials_emissive_strength", "KHR_materials_unlit",
       "KHR_mesh_quantization", "KHR_texture_transform"});
  for (const std::string& extension : model_.extensionsRequired) {
    if (std::ranges::find(kKnown, extension) != kKnown.end()) continue;
    Refuse(fmt::format("it needs the extension {:.60}", extension), "export it without that");
  }
  CheckTextureSizes();
}

void GltfDocument::Parse(std::string_view bytes) {
  constexpr size_t kBinaryHeader = 20;
  const bool is_binary = bytes.starts_with("glTF") && bytes.size() >= kBinaryHeader;
  if (is_binary && Load<uint32_t>(bytes.data() + 8) > bytes.size()) Refuse("it is cut short");
  CheckGltfJson(is_binary ? bytes.substr(kBinaryHeader, Load<uint32_t>(bytes.data() + 12)) : bytes,
                file_);
  NamedFiles named{*this, weakly_canonical(absolute(file_).parent_path()), files_};
  tinygltf::TinyGLTF parser;
  parser.SetFsCallbacks(named.Callbacks());
  parser.SetImageLoader(KeepEncoded, nullptr);
  const std::string folder = named.folder.string();
  const auto size = static_cast<unsigned>(bytes.size());
  const char* const text = bytes.data();
  std::string errors;
  std::string warnings;
  bool is_parsed = false;
  try {
    is_parsed = is_binary
                    ? parser.LoadBinaryFromMemory(&model_, &errors, &warnings,
                                                  reinterpret_cast<const unsigned char*>(text),
                                                  size, folder)
                    : parser.LoadASCIIFromString(&model_, &errors, &warnings, text, size, folder);
  } catch (const std::logic_error& error) {  // It indexes empty buffers with at().
    errors = error.what();
  }
  // It drops a primitive that it cannot parse, and says so only here. Its other complaints
  // about a file that it accepts are of optional properties.
  const bool is_harmless = errors.find("Primitive") == std::string::npos;
  if (is_parsed && is_harmless) return;
  errors += warnings;
  Refuse(
      fmt::format("it is no readable glTF model ({:.200})", errors.substr(0, errors.find('\n'))));
}

void GltfDocument::Refuse(std::string_view cause, std::string_view remedy) const {
  throw Error(file_, fmt::format("{}; {}", cause, remedy));
}

void GltfDocument::RequireIndex(int index, size_t count, std::string_view kind) const {
  if (index < 0 || static_cast<size_t>(index) >= count) {
    Refuse(fmt::format("it refers to {} {}, and has {}", kind, index, count));
  }
}

Eigen::VectorXd GltfDocument::Numbers(const std::vector<double>& numbers,
                                      std::initializer_list<double> fallback,
                                      std::string_view name) const {
  if (!numbers.empty() && numbers.size() != fallback.size()) {
    Refuse(fmt::format("a {} has {} numbers, not {}", name, numbers.size(), fallback.size()));
  }
  return Eigen::VectorXd::Map(numbers.empty() ? fallback.begin() : numbers.data(),
                              std::ssize(fallback));
}

std::string_view GltfDocument::BytesOfView(int index) const {
  const tinygltf::BufferView& view = At(model_.bufferViews, index, "bufferView");
  const std::vector<unsigned char>& buffer = At(model_.buffers, view.buffer, "buffer").data;
  if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset) {
    Refuse(fmt::format("bufferView {} runs past the end of its buffer", index));
  }
  return {reinterpret_cast<const char*>(buffer.data()) + view.byteOffset, view.byteLength};
}

Eigen::MatrixXd GltfDocument::ReadElements(int view, size_t offset, int type, int rows,
                                           size_t count) const {
  const ComponentType& component = FindComponentType(*this, type);
  const std::string_view bytes = BytesOfView(view);
  const size_t packed = rows * component.bytes;
  const size_t stride = std::max(model_.bufferViews[view].byteStride, packed);
  if (offset > bytes.size() || (count - 1) * stride + packed > bytes.size() - offset) {
    Refuse(fmt::format("an accessor runs past the end of bufferView {}", view));
  }
  Eigen::MatrixXd values(rows, count);
  for (size_t element = 0; element < count; ++element) {
    for (int row = 0; row < rows; ++row) {
      values(row, element) =
          component.load(&bytes[offset + element * stride + row * component.bytes]);
    }
  }
  return values;
}

Eigen::MatrixXd GltfDocument::ReadAccessor(int index, std::optional<int> rows,
                                           std::optional<Eigen::Index> columns) {
  const tinygltf::Accessor& accessor = At(model_.accessors, index, "accessor");
  const auto require = [&](bool holds, std::string_view fault) {
    if (!holds) Refuse(fmt::format("accessor {} {}", index, fault));
  };
  const int own_rows = tinygltf::GetNumComponentsInType(accessor.type);
  require(own_rows > 0 && rows.value_or(own_rows) == own_rows, "is of the wrong type");
  const auto count = static_cast<int64_t>(std::min<size_t>(accessor.count, kMaxModelNumbers + 1));
  require(count > 0 && columns.value_or(count) == count, "has the wrong count");
  numbers_read_ += count * own_rows;
  if (numbers_read_ > kMaxModelNumbers) {
    Refuse("it holds over 200 million numbers", "simplify it");
  }
  Eigen::MatrixXd values = accessor.bufferView < 0
                               ? Eigen::MatrixXd::Zero(own_rows, count)
                               : ReadElements(accessor.bufferView, accessor.byteOffset,
                                              accessor.componentType, own_rows, count);
  if (const auto& sparse = accessor.sparse; sparse.isSparse) {
    require(sparse.count > 0 && sparse.count <= count, "has the wrong sparse count");
    const Eigen::MatrixXd places =
        ReadElements(sparse.indices.bufferView, sparse.indices.byteOffset,
                     sparse.indices.componentType, 1, sparse.count);
    const Eigen::MatrixXd changes = ReadElements(sparse.values.bufferView, sparse.values.byteOffset,
                                                 accessor.componentType, own_rows, sparse.count);
    for (int i = 0; i < sparse.count; ++i) {
      require(places(i) >= 0 && places(i) < count, "has a sparse index out of range");
      values.col(static_cast<Eigen::Index>(places(i))) = changes.col(i);
    }
  }
  require((values.array().abs() <= kMaxModelMagnitude).all(),
          "holds NaN, infinity or a huge number");
  if (!accessor.normalized) return values;
  return (values / FindComponentType(*this, accessor.componentType).one).cwiseMax(-1);
}

}  // namespace plumbline

#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <tiny_gltf.h>

#include "plumbline/render/scene.h"

namespace plumbline {

// A parsed glTF file. tinygltf checks little, so every index and range is checked here.
class GltfDocument {
 public:
  GltfDocument(std::string_view bytes, std::filesystem::path file);

  const tinygltf::Model& model() const { return model_; }
  const std::filesystem::path& file() const { return file_; }
  // The model's own, and those that it names.
  const std::vector<std::filesystem::path>& files() const { return files_; }

  [[noreturn]] void Refuse(std::string_view cause,
                           std::string_view remedy = "export it again") const;
  void RequireIndex(int index, size_t count, std::string_view kind) const;
  template <class Item>
  const Item& At(const std::vector<Item>& items, int index, std::string_view kind) const {
    RequireIndex(index, items.size(), kind);
    return items[index];
  }
  // `fallback` if there are none; else there must be as many.
  Eigen::VectorXd Numbers(const std::vector<double>& numbers,
                          std::initializer_list<double> fallback, std::string_view name) const;

  // A column for each element, all finite. `rows` and `columns` are checked, where given.
  Eigen::MatrixXd ReadAccessor(int index, std::optional<int> rows,
                               std::optional<Eigen::Index> columns = {});
  // The default one for -1.
  Material ReadMaterial(int index);

 private:
  void Parse(std::string_view bytes);
  std::string_view BytesOfView(int index) const;
  Eigen::MatrixXd ReadElements(int view, size_t offset, int type, int rows, size_t count) const;
  std::string_view BytesOfImage(int index) const;
  std::string NameOfImage(int index) const;
  void CheckTextureSizes() const;
  Image ReadPixels(int image);
  template <class Info>
  std::optional<TextureMap> ReadMap(const Info& info);

  std::filesystem::path file_;
  std::vector<std::filesystem::path> files_;
  tinygltf::Model model_;
  std::map<int, Image> pixels_;
  int64_t numbers_read_ = 0;
};

}  // namespace plumbline

// A glTF or GLB file, with every index and every read of its buffers checked.
#pragma once

#include <tiny_gltf.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace sateen {

// A buffer, as the text of its "uri".
std::string data_uri(const std::vector<unsigned char>& bytes);

class GltfFile {
 public:
  // Images are not decoded, and need not exist.
  explicit GltfFile(const std::filesystem::path& path);
  // As if that file held these bytes.
  GltfFile(std::filesystem::path path, std::string bytes);

  [[nodiscard]] const tinygltf::Model& model() const { return model_; }
  // "file: remark", for a warning.
  [[nodiscard]] std::string note(std::string_view remark) const;
  [[noreturn]] void fail(std::string_view problem) const;

  template <class Item>
  [[nodiscard]] const Item& at(const std::vector<Item>& items, int index, std::string_view kind) const {
    if (index < 0 || index >= std::ssize(items)) fail_index(index, kind);
    return items[index];
  }

  // An accessor's numbers, which must be finite and come `width` to an element. Normalized integers become fractions.
  [[nodiscard]] std::vector<double> values(int accessor, int width) const;
  // As glTF text with its buffers inside.
  [[nodiscard]] std::string embedded() const;

 private:
  struct Run {
    int view;
    std::size_t offset;  // bytes into the view
    std::size_t count;
    int width;
    int component_type;
    bool normalized;
  };

  void load_model(const std::string& bytes, bool binary);
  [[noreturn]] void fail_index(int index, std::string_view kind) const;
  [[nodiscard]] std::vector<double> read(const Run& run) const;
  void apply_sparse(const tinygltf::Accessor& accessor, int width, std::vector<double>& values) const;

  std::filesystem::path path_;
  std::string json_;
  std::size_t stored_bytes_ = 0;  // of the file and its buffers
  tinygltf::Model model_;
};

}  // namespace sateen

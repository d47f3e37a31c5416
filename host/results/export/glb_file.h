// Writes a binary glTF file whose arrays are made one at a time, so that it may be larger than memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>
#include <vector>

namespace sateen {

class GlbFile {
 public:
  using Json = nlohmann::json;
  using MakeFloats = std::function<std::vector<float>()>;

  // What an array is for.
  enum class Use : std::uint8_t { kPositions, kAttribute, kTimes, kAnimation };

  // `path` is not touched before write().
  explicit GlbFile(std::filesystem::path path) : path_(std::move(path)) {}

  // Each returns an accessor, and throws if the file would be too large. `make` gives `count` items of `width` floats,
  // and is called only by write().
  int add_floats(std::size_t count, int width, Use use, MakeFloats make);
  int add_indices(std::vector<std::uint32_t> indices);
  // `count` floats that are 1 at the rising `places`, and else 0.
  int add_sparse_ones(std::size_t count, std::vector<std::uint32_t> places);
  // Returns a buffer view. The bytes must last until write().
  int add_bytes(std::string_view bytes);

  // `document` is all but the accessors, views and buffer.
  void write(Json document);

 private:
  struct Bounded {
    int accessor;
    int width;
    MakeFloats make;
  };

  int add_view(std::size_t size, int target, std::function<std::string()> bytes);
  int add_accessor(Json accessor);
  void add_bounds(const Bounded& array);
  void require_room(std::size_t size) const;

  std::filesystem::path path_;
  Json accessors_ = Json::array();
  Json views_ = Json::array();
  std::vector<std::function<std::string()>> blocks_;
  std::vector<Bounded> bounded_;
  std::size_t size_ = 0;  // bytes of all blocks
};

}  // namespace sateen

#include "host/results/export/glb_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

#include "host/base/file.h"
#include "sateen/error.h"

namespace sateen {
namespace {

constexpr int kUnsignedInt = 5125;
constexpr int kFloat = 5126;
constexpr int kNoTarget = 0;
constexpr int kVertexTarget = 34962;
constexpr int kIndexTarget = 34963;
constexpr std::size_t kWord = 4;             // bytes
constexpr std::size_t kFraming = 7 * kWord;  // the header, and those of the two chunks
constexpr std::array<const char*, 5> kTypeOfWidth{"", "SCALAR", "VEC2", "VEC3", "VEC4"};

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

// Rounded up.
std::size_t in_words(std::size_t bytes) { return (bytes + kWord - 1) / kWord * kWord; }

std::string word(std::size_t value) { return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(value)}); }

}  // namespace

int GlbFile::add_floats(std::size_t count, int width, Use use, MakeFloats make) {
  const int target = use == Use::kPositions || use == Use::kAttribute ? kVertexTarget : kNoTarget;
  const int view = add_view(count * width * kWord, target, [make] { return bytes_of(make()); });
  const int accessor = add_accessor(
      {{"bufferView", view}, {"componentType", kFloat}, {"count", count}, {"type", kTypeOfWidth.at(width)}});
  if (use == Use::kPositions || use == Use::kTimes) bounded_.push_back({accessor, width, std::move(make)});
  return accessor;
}

int GlbFile::add_indices(std::vector<std::uint32_t> indices) {
  const std::size_t count = indices.size();
  const int view = add_view(count * kWord, kIndexTarget, [held = std::move(indices)] { return bytes_of(held); });
  return add_accessor({{"bufferView", view}, {"componentType", kUnsignedInt}, {"count", count}, {"type", "SCALAR"}});
}

int GlbFile::add_sparse_ones(std::size_t count, std::vector<std::uint32_t> places) {
  const std::size_t ones = places.size();
  const int indices = add_view(ones * kWord, kNoTarget, [held = std::move(places)] { return bytes_of(held); });
  const int values = add_view(ones * kWord, kNoTarget, [ones] { return bytes_of(std::vector<float>(ones, 1)); });
  const Json sparse{{"count", ones},
                    {"indices", {{"bufferView", indices}, {"componentType", kUnsignedInt}}},
                    {"values", {{"bufferView", values}}}};
  return add_accessor({{"componentType", kFloat}, {"count", count}, {"type", "SCALAR"}, {"sparse", sparse}});
}

int GlbFile::add_bytes(std::string_view bytes) {
  return add_view(bytes.size(), kNoTarget, [bytes] { return std::string(bytes); });
}

// The next view starts on a whole word.
int GlbFile::add_view(std::size_t size, int target, std::function<std::string()> bytes) {
  require_room(size_ + size);
  Json& view = views_.emplace_back(Json{{"buffer", 0}, {"byteOffset", size_}, {"byteLength", size}});
  if (target != kNoTarget) view["target"] = target;
  blocks_.push_back(std::move(bytes));
  size_ += in_words(size);
  return static_cast<int>(views_.size()) - 1;
}

int GlbFile::add_accessor(Json accessor) {
  accessors_.push_back(std::move(accessor));
  return static_cast<int>(accessors_.size()) - 1;
}

void GlbFile::add_bounds(const Bounded& array) {
  const std::vector<float> values = array.make();
  std::vector<float> low(values.begin(), values.begin() + array.width);
  std::vector<float> high = low;
  for (std::size_t first = 0; first < values.size(); first += array.width) {
    for (int axis = 0; axis < array.width; ++axis) {
      low[axis] = std::min(low[axis], values[first + axis]);
      high[axis] = std::max(high[axis], values[first + axis]);
    }
  }
  accessors_[array.accessor]["min"] = low;
  accessors_[array.accessor]["max"] = high;
}

void GlbFile::require_room(std::size_t size) const {
  if (kFraming + size <= std::numeric_limits<std::uint32_t>::max()) return;
  throw Error(
      fmt::format("{}: the animation is over the 4 GiB that a .glb file can hold; export it as USD or OBJ "
                  "frames, or take one frame with --frame",
                  path_.string()));
}

// The text comes first and holds the bounds, so the arrays that need them are made twice.
void GlbFile::write(Json document) {
  for (const Bounded& array : bounded_) add_bounds(array);
  document["accessors"] = std::move(accessors_);
  document["bufferViews"] = std::move(views_);
  document["buffers"] = {{{"byteLength", size_}}};
  std::string text = document.dump(-1, ' ', false, Json::error_handler_t::replace);
  text.resize(in_words(text.size()), ' ');
  require_room(text.size() + size_);
  replace_file(path_, [&](OutputFile& file) {
    file.write("glTF" + word(2) + word(kFraming + text.size() + size_) + word(text.size()) + "JSON");
    file.write(text);
    file.write(word(size_) + "BIN" + '\0');
    for (const auto& block : blocks_) {
      std::string bytes = block();
      bytes.resize(in_words(bytes.size()));
      file.write(bytes);
    }
  });
}

}  // namespace sateen

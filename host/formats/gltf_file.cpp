#include "host/formats/gltf_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <nlohmann/json.hpp>

#include "host/base/text_file.h"
#include "host/base/words.h"
#include "host/formats/json_text.h"
#include "sateen/error.h"

namespace sateen {
namespace {

constexpr std::size_t kGlbHeader = 20;  // bytes before the JSON, whose length is the fourth word
constexpr std::size_t kMostElements = 100'000'000;
constexpr std::string_view kExportAgain = "export the file again as glTF 2.0";

template <class T>
T load(const void* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class T>
double integer_at(const unsigned char* bytes, bool normalized) {
  const double value = load<T>(bytes);
  return normalized ? std::max(value / std::numeric_limits<T>::max(), -1.0) : value;
}

// Not a number for a type that glTF does not have.
double component_at(const unsigned char* bytes, int type, bool normalized) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return integer_at<std::int8_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return integer_at<std::uint8_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return integer_at<std::int16_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return integer_at<std::uint16_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return integer_at<std::uint32_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return load<float>(bytes);
    default:
      return std::numeric_limits<double>::quiet_NaN();
  }
}

bool skip_image(tinygltf::Image* /*image*/, int /*index*/, std::string* /*error*/, std::string* /*warning*/,
                int /*width*/, int /*height*/, const unsigned char* /*bytes*/, int /*size*/, void* /*user*/) {
  return true;
}

// Those that only say how a surface looks leave its shape as it is.
bool is_understood(std::string_view extension) {
  constexpr auto kStarts =
      std::to_array<std::string_view>({"KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_", "EXT_lights_",
                                       "KHR_xmp", "KHR_mesh_quantization"});
  return std::ranges::any_of(kStarts, [&](std::string_view start) { return extension.starts_with(start); });
}

// Empty unless the file's shape depends on one that is not. Instances need not be required, but add meshes.
std::string missing_extension(const nlohmann::json& document) {
  for (const char* list : {"extensionsRequired", "extensionsUsed"}) {
    for (const nlohmann::json& name : document.value(list, nlohmann::json::array())) {
      const bool matters = list == std::string_view("extensionsRequired") || name == "EXT_mesh_gpu_instancing";
      if (name.is_string() && matters && !is_understood(name.get<std::string>())) return name;
    }
  }
  return {};
}

// tinygltf takes a plus in a path for a space, as in a web form. Returns whether there was any.
bool escape_pluses(nlohmann::json& document) {
  if (!document.value("buffers", nlohmann::json()).is_array()) return false;
  bool found = false;
  for (nlohmann::json& buffer : document["buffers"]) {
    if (!buffer.contains("uri") || !buffer["uri"].is_string()) continue;
    auto& uri = buffer["uri"].get_ref<std::string&>();
    for (std::size_t at = 0; !uri.starts_with("data:") && (at = uri.find('+', at)) != std::string::npos; found = true) {
      uri.replace(at, 1, "%2B");
    }
  }
  return found;
}

// A GLB file with other JSON.
std::string with_json(std::string glb, std::string json) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  glb.replace(kGlbHeader, load<std::uint32_t>(&glb[12]), json);
  const std::array lengths{static_cast<std::uint32_t>(glb.size()), static_cast<std::uint32_t>(json.size())};
  std::memcpy(&glb[8], lengths.data(), sizeof lengths);
  return glb;
}

}  // namespace

std::string data_uri(const std::vector<unsigned char>& bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string uri = "data:application/octet-stream;base64,";
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - first);
    unsigned bits = 0;
    for (std::size_t k = 0; k < count; ++k) bits |= unsigned{bytes[first + k]} << (16 - 8 * k);
    for (std::size_t k = 0; k < 4; ++k) uri += k <= count ? kDigits[bits >> (18 - 6 * k) & 63U] : '=';
  }
  return uri;
}

GltfFile::GltfFile(const std::filesystem::path& path) : GltfFile(path, read_bytes(path)) {}

GltfFile::GltfFile(std::filesystem::path path, std::string bytes) : path_(std::move(path)) {
  const bool binary = bytes.starts_with("glTF");
  if (binary && (bytes.size() < kGlbHeader || load<std::uint32_t>(&bytes[8]) > bytes.size())) {
    fail("cut off: it is shorter than its header says; export or copy it again");
  }
  json_ = binary ? bytes.substr(kGlbHeader, load<std::uint32_t>(&bytes[12])) : decode_text(bytes, path_.string());
  nlohmann::json document = parse_json(json_, path_.string());
  if (!document.is_object()) fail(fmt::format("it holds no valid JSON; {}", kExportAgain));
  if (const std::string name = missing_extension(document); !name.empty()) {
    fail(fmt::format("its meshes need {}; export it again without {}", excerpt(name),
                     name.ends_with("_compression") ? "compression" : "that extension"));
  }
  if (escape_pluses(document)) {
    json_ = document.dump();
    if (binary) bytes = with_json(std::move(bytes), json_);
  }
  try {
    load_model(bytes, binary);
  } catch (const std::logic_error&) {
    fail(fmt::format("a buffer is empty or damaged; {}", kExportAgain));
  }
  stored_bytes_ = bytes.size();
  for (const tinygltf::Buffer& buffer : model_.buffers) stored_bytes_ += buffer.data.size();
}

void GltfFile::load_model(const std::string& bytes, bool binary) {
  tinygltf::TinyGLTF loader;
  loader.SetImageLoader(skip_image, nullptr);
  std::string error;
  std::string warning;
  const std::string folder = path_.parent_path().string();
  const auto* raw = reinterpret_cast<const unsigned char*>(bytes.data());
  const bool loaded = binary
                          ? loader.LoadBinaryFromMemory(&model_, &error, &warning, raw, bytes.size(), folder)
                          : loader.LoadASCIIFromString(&model_, &error, &warning, json_.data(), json_.size(), folder);
  if (!loaded)
    fail(fmt::format("{}; {}, and keep any .bin beside it", error.substr(0, error.find('\n')), kExportAgain));
}

std::string GltfFile::note(std::string_view remark) const { return fmt::format("{}: {}", path_.string(), remark); }

void GltfFile::fail(std::string_view problem) const { throw Error(note(problem)); }

void GltfFile::fail_index(int index, std::string_view kind) const {
  fail(fmt::format("it uses {} {}, which it does not have; {}", kind, index, kExportAgain));
}

std::vector<double> GltfFile::read(const Run& run) const {
  const tinygltf::BufferView& view = at(model_.bufferViews, run.view, "buffer view");
  const std::vector<unsigned char>& data = at(model_.buffers, view.buffer, "buffer").data;
  const std::size_t size = std::max(tinygltf::GetComponentSizeInBytes(run.component_type), 1);
  const std::size_t stride = view.byteStride > 0 ? view.byteStride : size * run.width;
  const bool fits = view.byteOffset <= data.size() && view.byteLength <= data.size() - view.byteOffset &&
                    run.offset <= view.byteLength && run.count <= kMostElements &&
                    (run.count == 0 || (run.count - 1) * stride + size * run.width <= view.byteLength - run.offset);
  if (!fits) fail(fmt::format("buffer view {} is too short for what is in it; {}", run.view, kExportAgain));
  std::vector<double> values;
  for (std::size_t element = 0; element < run.count; ++element) {
    const unsigned char* first = data.data() + view.byteOffset + run.offset + element * stride;
    for (int k = 0; k < run.width; ++k)
      values.push_back(component_at(first + k * size, run.component_type, run.normalized));
  }
  return values;
}

void GltfFile::apply_sparse(const tinygltf::Accessor& accessor, int width, std::vector<double>& values) const {
  const auto& sparse = accessor.sparse;
  const auto count = static_cast<std::size_t>(sparse.count);
  const std::vector<double> places =
      read({sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset), count, 1,
            sparse.indices.componentType, false});
  const std::vector<double> changes =
      read({sparse.values.bufferView, static_cast<std::size_t>(sparse.values.byteOffset), count, width,
            accessor.componentType, accessor.normalized});
  for (std::size_t i = 0; i < count; ++i) {
    const bool inside = places[i] >= 0 && places[i] < static_cast<double>(accessor.count);
    if (!inside)
      fail(fmt::format("a sparse accessor changes element {} of {}; {}", places[i], accessor.count, kExportAgain));
    std::copy_n(&changes[i * width], width, &values[static_cast<std::size_t>(places[i]) * width]);
  }
}

std::vector<double> GltfFile::values(int accessor, int width) const {
  const tinygltf::Accessor& own = at(model_.accessors, accessor, "accessor");
  if (tinygltf::GetNumComponentsInType(own.type) != width || own.count > kMostElements) {
    fail(fmt::format("accessor {} is no list of {} numbers each; {}", accessor, width, kExportAgain));
  }
  // One with no buffer view is all zeros, and its count costs the file nothing.
  if (own.bufferView < 0 && own.count > stored_bytes_) {
    fail(fmt::format("accessor {} claims {} elements, and has no data; {}", accessor, own.count, kExportAgain));
  }
  std::vector<double> values =
      own.bufferView < 0 ? std::vector<double>(own.count * width)
                         : read({own.bufferView, own.byteOffset, own.count, width, own.componentType, own.normalized});
  if (own.sparse.isSparse) apply_sparse(own, width, values);
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
    fail(fmt::format("accessor {} holds a value that is not finite; {}", accessor, kExportAgain));
  }
  return values;
}

std::string GltfFile::embedded() const {
  nlohmann::json document = nlohmann::json::parse(json_);
  for (std::size_t index = 0; index < model_.buffers.size(); ++index) {
    document["buffers"][index]["uri"] = data_uri(model_.buffers[index].data);
  }
  return document.dump() + '\n';
}

}  // namespace sateen

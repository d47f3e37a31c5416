#include "host/results/export/glb_materials.h"

#include <cmath>

namespace sateen {
namespace {

constexpr const char* kTextureTransform = "KHR_texture_transform";
constexpr int kLinear = 9729;
constexpr int kTrilinear = 9987;
constexpr int kRepeat = 10497;

// The file has 1 - v for v, and the picture needs 1 - v / height. Whole repeats of the offset do not matter.
GlbFile::Json transform_of(const Uv& repeat) {
  const double down = 1 / repeat[1];
  return {{"scale", {1 / repeat[0], down}}, {"offset", {0, std::ceil(down) - down}}};
}

}  // namespace

int GlbMaterials::add(const std::string& name, const render::Look& look) {
  GlbFile::Json surface{{"metallicFactor", 0}, {"roughnessFactor", 0.8}};
  if (look.texture) {
    surface["baseColorTexture"]["index"] = texture_index(*look.texture);
    surface["baseColorTexture"]["extensions"][kTextureTransform] = transform_of(look.repeat);
  } else {
    surface["baseColorFactor"] = {look.colour.x, look.colour.y, look.colour.z, 1};
  }
  document_["materials"].push_back({{"name", name}, {"doubleSided", true}, {"pbrMetallicRoughness", surface}});
  return static_cast<int>(document_["materials"].size()) - 1;
}

int GlbMaterials::texture_index(const render::Texture& texture) {
  if (textures_.empty()) {
    document_["extensionsUsed"].push_back(kTextureTransform);
    document_["samplers"].push_back(
        {{"magFilter", kLinear}, {"minFilter", kTrilinear}, {"wrapS", kRepeat}, {"wrapT", kRepeat}});
  }
  const auto [entry, is_new] = textures_.try_emplace(&texture, static_cast<int>(textures_.size()));
  if (is_new) {
    document_["images"].push_back({{"bufferView", file_.add_bytes(texture.bytes())},
                                   {"mimeType", texture.is_png() ? "image/png" : "image/jpeg"}});
    document_["textures"].push_back({{"sampler", 0}, {"source", entry->second}});
  }
  return entry->second;
}

}  // namespace sateen

#include "host/engine/sensors/texture_store.h"

#include "host/engine/sensors/scratch.h"

namespace sateen::sensing {

Paint TextureStore::paint_of(const std::shared_ptr<const Texture>& texture) {
  if (!texture) return {};
  std::uint8_t*& texels = texels_[texture];
  if (texels == nullptr) texels = Scratch<std::uint8_t>().holding(executor_, texture->texels);
  return {{texture->width, texture->height, texels},
          static_cast<float>(1 / texture->repeat[0]),
          static_cast<float>(1 / texture->repeat[1])};
}

void TextureStore::sweep() {
  std::erase_if(texels_, [&](const auto& entry) {
    const bool is_unused = entry.first.use_count() == 1;
    if (is_unused) executor_.release(entry.second);
    return is_unused;
  });
}

}  // namespace sateen::sensing

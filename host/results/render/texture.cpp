#include "host/results/render/texture.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/results/render/shading.h"
#include "sateen/error.h"

// Static, so that it cannot clash with the copy in TinyGLTF or in a program that links this one.
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#ifndef __clang_analyzer__
#pragma GCC diagnostic ignored "-Wunused-function"
#endif
#include <stb_image.h>

namespace sateen::render {
namespace {

Texture::Level decoded(std::string_view bytes, std::string_view name) {
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const int size = static_cast<int>(std::min<std::size_t>(bytes.size(), std::numeric_limits<int>::max()));
  Texture::Level level;
  if (stbi_info_from_memory(data, size, &level.width, &level.height, nullptr) == 0) {
    throw Error(fmt::format("{} is no PNG or JPEG picture; save it as one", name));
  }
  if (std::max(level.width, level.height) > kLargestTexture) {
    throw Error(fmt::format("{} has {} by {} pixels; scale it down to {} a side", name, level.width, level.height,
                            kLargestTexture));
  }
  const std::unique_ptr<stbi_uc, void (*)(void*)> texels(
      stbi_load_from_memory(data, size, &level.width, &level.height, nullptr, 3), stbi_image_free);
  if (!texels || level.width < 1 || level.height < 1) throw Error(fmt::format("{} is damaged; save it again", name));
  level.colour.assign(texels.get(), texels.get() + std::size_t{3} * level.width * level.height);
  return level;
}

Texture::Level halved(const Texture::Level& level) {
  Texture::Level half{(level.width + 1) / 2, (level.height + 1) / 2, {}};
  half.colour.reserve(std::size_t{3} * half.width * half.height);
  for (int row = 0; row < half.height; ++row) {
    for (int column = 0; column < half.width; ++column) {
      const int x = column * level.width / half.width;
      const int y = row * level.height / half.height;
      const Colour sum = level.texel(x, y) + level.texel(x + 1, y) + level.texel(x, y + 1) + level.texel(x + 1, y + 1);
      for (const double channel : {sum.x, sum.y, sum.z}) half.colour.push_back(to_srgb(channel / 4));
    }
  }
  return half;
}

}  // namespace

double from_srgb(std::uint8_t byte) {
  static const std::array<double, 256> table = [] {
    std::array<double, 256> values{};
    for (int index = 0; index < std::ssize(values); ++index) {
      const double encoded = index / 255.0;
      values[index] = encoded < 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
    }
    return values;
  }();
  return table[byte];
}

Colour Texture::Level::texel(int x, int y) const {
  const std::uint8_t* bytes =
      &colour[3 * (static_cast<std::size_t>((y + height) % height) * width + (x + width) % width)];
  return {from_srgb(bytes[0]), from_srgb(bytes[1]), from_srgb(bytes[2])};
}

Texture::Texture(std::string bytes, std::string_view name) : Texture(decoded(bytes, name)) {
  bytes_ = std::move(bytes);
}

Texture::Texture(Level picture) {
  levels_.push_back(std::move(picture));
  while (std::max(levels_.back().width, levels_.back().height) > 1) levels_.push_back(halved(levels_.back()));
}

bool Texture::is_png() const { return bytes_.starts_with("\x89PNG"); }

Colour Texture::sample(const Uv& place, double footprint) const {
  if (!std::isfinite(place[0] + place[1])) return levels_.back().texel(0, 0);
  std::size_t index = 0;
  while (index + 1 < levels_.size() && footprint * levels_[index].width > 2) ++index;
  const Level& level = levels_[index];
  const double x = (place[0] - std::floor(place[0])) * level.width - 0.5;
  const double y = (std::ceil(place[1]) - place[1]) * level.height - 0.5;
  const int left = static_cast<int>(std::floor(x));
  const int top = static_cast<int>(std::floor(y));
  const auto along_row = [&](int row) { return mix(level.texel(left, row), level.texel(left + 1, row), x - left); };
  return mix(along_row(top), along_row(top + 1), y - top);
}

Look textured(std::shared_ptr<const Texture> texture, double width) {
  const Texture::Level& whole = texture->levels().front();
  const Uv repeat{width, width * whole.height / whole.width};
  return {texture->levels().back().texel(0, 0), std::move(texture), repeat};
}

Looks Looks::part(std::ptrdiff_t first, std::ptrdiff_t count) const {
  if (of_triangle.empty()) return {};
  return {list, {of_triangle.begin() + first, of_triangle.begin() + first + count}};
}

}  // namespace sateen::render

// A picture that repeats over a surface.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "host/geometry/mesh.h"

namespace sateen::render {

// Linear red, green and blue in x, y and z.
using Colour = Vec3d;

inline constexpr int kLargestTexture = 8192;  // texels a side

double from_srgb(std::uint8_t byte);

class Texture {
 public:
  struct Level {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> colour;  // sRGB, three bytes a texel, row after row from the top

    // It repeats.
    [[nodiscard]] Colour texel(int x, int y) const;
  };

  // From the bytes of a PNG or JPEG file, whose transparency is ignored. Throws an Error that starts with `name`.
  Texture(std::string bytes, std::string_view name);
  // It has no bytes.
  explicit Texture(Level picture);

  [[nodiscard]] const std::string& bytes() const { return bytes_; }
  [[nodiscard]] bool is_png() const;
  [[nodiscard]] const char* extension() const { return is_png() ? ".png" : ".jpg"; }
  // The mipmaps, from the picture itself down to one texel.
  [[nodiscard]] const std::vector<Level>& levels() const { return levels_; }
  // The picture fills the unit square, with v up. `footprint` is the width in u to average over.
  [[nodiscard]] Colour sample(const Uv& place, double footprint) const;

 private:
  std::string bytes_;
  std::vector<Level> levels_;
};

// A colour or a texture.
struct Look {
  Colour colour{};  // a texture's mean
  std::shared_ptr<const Texture> texture{};
  Uv repeat{1, 1};  // the texture's width and height, in the units of the UVs

  // `footprint` is in those units too.
  [[nodiscard]] Colour at(const Uv& uv, double footprint) const {
    return texture ? texture->sample({uv[0] / repeat[0], uv[1] / repeat[1]}, footprint / repeat[0]) : colour;
  }
};

// With square texels.
Look textured(std::shared_ptr<const Texture> texture, double width);

// The looks of a mesh. Both lists are empty if it has none.
struct Looks {
  std::vector<Look> list;
  std::vector<int> of_triangle;  // into the list, or -1

  [[nodiscard]] int index(std::size_t triangle) const { return of_triangle.empty() ? -1 : of_triangle[triangle]; }
  // Those of a run of triangles, with the same list.
  [[nodiscard]] Looks part(std::ptrdiff_t first, std::ptrdiff_t count) const;
};

}  // namespace sateen::render

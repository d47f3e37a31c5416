// Textures that are built in, so that a garment can have one without any file.
#pragma once

#include <span>
#include <string_view>

#include "host/results/render/texture.h"

namespace sateen {

struct Print {
  std::string_view name;
  double width;                             // m, of one repeat
  std::array<std::string_view, 2> colours;  // the figure's and the ground's, unless others are chosen
  double (*figure)(double u, double v);     // its share at a point of the unit square
};

std::span<const Print> prints();

std::shared_ptr<const render::Texture> texture_of(const Print& print, const render::Colour& figure,
                                                  const render::Colour& ground);

}  // namespace sateen

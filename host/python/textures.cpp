// Textures for the cameras, from an array or from a look's text.
#include <nanobind/stl/string.h>

#include "host/python/arrays.h"
#include "host/results/drape/looks.h"
#include "host/results/render/shading.h"

namespace sateen::python {
namespace {

BoundTexture bound(const render::Look& look) {
  const std::vector<render::Texture::Level>& levels = look.texture->levels();
  sensing::Texture texture{levels.front().width, levels.front().height, {}, look.repeat};
  for (const render::Texture::Level& level : levels)
    std::ranges::copy(level.colour, std::back_inserter(texture.texels));
  return {std::make_shared<const sensing::Texture>(std::move(texture))};
}

BoundTexture from_level(render::Texture::Level picture, double width) {
  return bound(render::textured(std::make_shared<const render::Texture>(std::move(picture)), width));
}

BoundTexture from_pixels(const Input<std::uint8_t, -1, -1, 3>& pixels, double width) {
  return from_level({static_cast<int>(pixels.shape(1)),
                     static_cast<int>(pixels.shape(0)),
                     {pixels.data(), pixels.data() + pixels.size()}},
                    width);
}

BoundTexture from_look(const std::string& text) {
  const render::Look look = read_look(text, "look");
  if (look.texture) return bound(look);
  const auto [red, green, blue] = look.colour;
  return from_level({1, 1, {render::to_srgb(red), render::to_srgb(green), render::to_srgb(blue)}}, 1);
}

auto pixels_of(const BoundTexture& own) {
  const auto width = static_cast<std::size_t>(own.texture->width);
  const auto height = static_cast<std::size_t>(own.texture->height);
  const std::uint8_t* first = own.texture->texels.data();
  return to_numpy(std::vector(first, first + 3 * width * height), {height, width, 3});
}

}  // namespace

void bind_textures(nb::module_& module) {
  nb::class_<BoundTexture>(module, "Texture")
      .def_static("from_pixels", &from_pixels)
      .def_static("from_look", &from_look)
      .def("pixels", &pixels_of)
      .def("width", [](const BoundTexture& own) { return own.texture->repeat[0]; });
}

}  // namespace sateen::python

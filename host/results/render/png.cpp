#include "host/results/render/png.h"

#include <new>

// Static, so that it cannot clash with a copy of stb in a program that links this one.
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

namespace sateen::render {

std::string encode_png(const Image& image) {
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
  };
  if (stbi_write_png_to_func(append, &bytes, image.width, image.height, 3, image.colour.data(), 0) == 0) {
    throw std::bad_alloc();
  }
  return bytes;
}

}  // namespace sateen::render

#pragma once

#include <string>

#include "host/results/render/render.h"

namespace sateen::render {

// The bytes of a PNG file of the image's colour.
std::string encode_png(const Image& image);

}  // namespace sateen::render

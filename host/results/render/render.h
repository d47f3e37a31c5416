// A software renderer that needs no display. The same input gives the same image at any thread count.
#pragma once

#include <cstdint>

#include "host/results/render/camera.h"
#include "host/results/render/scenery.h"

namespace sateen::render {

// Row after row from the top. Depth and id are those of each pixel's centre, never blended.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> colour{};  // sRGB, three bytes a pixel
  std::vector<float> depth{};          // m along the optical axis; infinite where nothing is seen
  std::vector<int> id{};               // surfaces count from 0, and grounds follow them; -1 where nothing is seen
  // Only with Settings::with_geometry.
  std::vector<int> triangle{};  // of the surface's mesh, or -1
  std::vector<float> normal{};  // x, y, z in the world: smooth, and on the side that is seen; 0 where nothing is
};

struct Settings {
  // Each pass sees another point of every pixel and other parts of the lamp and the sky, which smooths edges and
  // softens shadows.
  int passes = 24;
  int shadow_size = 1024;  // texels across the focus
  bool with_geometry = false;
};

Image draw(const Scenery& scenery, const Camera& camera, const Settings& settings = {});

}  // namespace sateen::render

// What there is to draw.
#pragma once

#include <vector>

#include "host/results/render/texture.h"

namespace sateen::render {

struct Surface {
  Mesh mesh;
  Colour front{0.5, 0.5, 0.5};
  Colour back{0.5, 0.5, 0.5};
  double crease = 40;  // degrees; triangles that meet more sharply show an edge
  Looks looks{};       // in place of both sides' colours
  // Per point, in place of all other colours. It takes no shadows, so that it can be read against a legend.
  std::vector<Colour> chart{};
};

// An endless plane. It is seen from its front only, and casts no shadow.
struct Ground {
  Vec3d point{};
  Vec3d normal{0, 1, 0};
  Colour colour{0.7, 0.7, 0.7};
};

struct Sphere {
  Vec3d centre{};
  double radius = 1;
};

struct Scenery {
  std::vector<Surface> surfaces;
  std::vector<Ground> grounds;
  Vec3d up{0, 1, 0};
  Vec3d lamp{0, 1, 0};  // unit direction to the main light
  Colour backdrop{0.8, 0.8, 0.8};
  Sphere focus;  // shadows fall inside it, and grounds fade into the backdrop well beyond it
};

}  // namespace sateen::render

#pragma once

#include "host/results/parts.h"
#include "host/results/render/framing.h"
#include "host/results/render/render.h"

namespace sateen {

// Of a dressed figure, from the front.
inline constexpr render::View kFrontView{.width = 800, .height = 800, .azimuth = 0, .elevation = 10};

// One frame of a result.
struct Sitting {
  const SceneDescription& scene;
  const Mesh& cloth;              // all cloths as one mesh
  std::span<const Pose> poses{};  // of the colliders
  double time = 0;                // which gives those that deform their shape
  Strands strands{};
  render::Looks looks{};
  std::vector<render::Colour> chart{};  // per vertex, in place of the cloth's own colours
};

struct Shot {
  render::View view;  // the lamp follows it
  render::Camera camera;
  render::Sphere subject;  // shadows fall near it
};

Vec3d up_of(const SceneDescription& scene);

// The image's ids count the parts, then the colliders that are not planes, and then those that are. The shot sets the
// size of the shadows.
render::Image draw_shot(const Sitting& sitting, const Shot& shot, render::Settings settings);

// Framed on the cloth.
render::Image draw_portrait(const Sitting& sitting, const render::View& view, int passes = render::Settings{}.passes);

}  // namespace sateen

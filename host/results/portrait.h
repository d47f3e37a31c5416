#pragma once

#include "host/results/parts.h"
#include "host/results/render/framing.h"
#include "host/results/render/render.h"

namespace sateen {

// Of a dressed figure, from the front.
inline constexpr render::View kFrontView{.width = 800, .height = 800, .azimuth = 0, .elevation = 10};

// A picture of one frame, framed on the cloth. `cloth` is all cloths as one mesh, and `poses` are the colliders'.
// Those that deform take their shape from the time.
render::Image draw_portrait(const SceneDescription& scene, const Mesh& cloth, std::span<const Pose> poses, double time,
                            const render::View& view, const Strands& strands = {},
                            int passes = render::Settings{}.passes);

}  // namespace sateen

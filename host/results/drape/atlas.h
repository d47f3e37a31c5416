// UVs for a texture that is painted or baked: the panels lie apart in the unit square, unturned and at one scale.
#pragma once

#include "host/results/render/render.h"
#include "host/scene/description.h"

namespace sateen {

// The UVs of each triangle's corners.
using Atlas = std::vector<std::array<Uv, 3>>;

// Of a mesh with UVs. Triangles that have no area in them go to the origin.
Atlas atlas_of(const Mesh& mesh);
// Of all cloths of a scene as one mesh, whose UVs need not have one unit. Empty if it has none.
Atlas atlas_of(const SceneDescription& scene, Mesh cloth);

// The mesh's looks as one square picture for its atlas. `dye` stands where it has none.
render::Image bake(const Mesh& mesh, const Atlas& atlas, const render::Looks& looks, const render::Colour& dye,
                   int side);

}  // namespace sateen

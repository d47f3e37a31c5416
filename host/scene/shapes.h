// Generated meshes.
#pragma once

#include "host/geometry/convex_hull.h"
#include "host/scene/description.h"

namespace sateen {

// Facets round a curved collider: their sides stay within 0.22% of the radius from the true circle.
inline constexpr int kSegments = 48;

void add_quad(Mesh& mesh, int a, int b, int c, int d);

// Level and centred on the origin, wound so that its normal is up. size[0] runs along x, which is the warp; the
// spacing is adjusted to divide each side. Vertex i * rows + j is step i along x and step j along the other side, both
// from the negative end. UVs are metres, with v along x.
Mesh make_sheet(const Sheet& sheet, Axis up);

// A collider's surface in its own frame, scaled: exact and wound outwards for a box or hull, as read for a mesh,
// inscribed facets for a sphere, capsule or cylinder, and empty for a plane.
Mesh collider_surface(const Collider& collider);
// The same in the world.
Mesh posed_surface(const Collider& collider, const Pose& pose);

}  // namespace sateen

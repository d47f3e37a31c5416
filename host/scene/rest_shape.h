// A cloth's unstressed shape, and how its UVs measure up to that.
#pragma once

#include "host/scene/description.h"

namespace sateen {

// Where a corner of a triangle of the cloth's mesh lies in the unstressed shape.
Vec3d rest_corner(const Cloth& cloth, std::size_t triangle, int corner);

// Of a triangle in its UVs; negative if they run clockwise.
double uv_area(const Mesh& mesh, std::size_t triangle);

// Of a cloth with UVs: 1 if they are its rest shape, and else the mean by area.
double metres_per_uv(const Cloth& cloth);

}  // namespace sateen

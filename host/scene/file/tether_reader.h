#pragma once

#include <span>
#include <string>
#include <vector>

#include "host/formats/field.h"
#include "host/scene/description.h"

namespace sateen {

// Reads what holds a cloth's vertices: its "pins", "links", "leashes" and "backstops". The cloth already has its mesh
// and rest shape, and `placed` are its points in the world.
void read_tethers(const Field& entry, std::span<const Vec3d> placed, std::span<const Collider> colliders, Cloth& cloth,
                  std::vector<std::string>& warnings);

}  // namespace sateen

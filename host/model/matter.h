// The parts of a surface that are not triangles: links, strands, springs, tetrahedra and loose particles.
#pragma once

#include "host/model/surface.h"

namespace sateen {

// A sheet's own fabric. Anything else gets one with neither membrane nor plate, which the surface keeps alive.
const Fabric* fabric_in_effect(Surface& surface, const Cloth& cloth);
const Fabric* fabric_in_effect(Surface& surface, const Particle& particle);

// Of the cloth that starts at this vertex.
void add_matter(Surface& surface, const SceneDescription& scene, int first);
// Joins, and particles that were added.
void add_loose_matter(Surface& surface, const SceneDescription& scene);

}  // namespace sateen

// What a world consists of, after any changes. Vertices count through its cloths, and then those that were added.
#pragma once

#include "host/scene/description.h"

namespace sateen {

// The first vertex of each cloth, and then the number of the scene's own.
std::vector<int> cloth_offsets(const SceneDescription& scene);
// Removed ones too, as every vertex keeps its place.
int all_vertex_count(const SceneDescription& scene);
bool is_removed(const SceneDescription& scene, int vertex);
const Nominations& spheres_of(const SceneDescription& scene);

// Cloth after cloth, with those at removed vertices.
std::vector<Triangle> listed_triangles(const SceneDescription& scene);
// Without those.
std::vector<Triangle> remaining(const SceneDescription& scene, std::vector<Triangle> triangles);
std::vector<Triangle> triangles_of(const SceneDescription& scene);
// Of strands, of cloths that are only links, and of joins.
std::vector<std::array<int, 2>> segments_of(const SceneDescription& scene);
// m, per vertex: of a sphere, a loose particle or a strand. It is 0 for others, and empty if there are none such.
std::vector<float> radii_of(const SceneDescription& scene);

// m: a strand's or a particle's own, or else the fabric's.
double thickness_of(const Cloth& cloth);
// It has a membrane and a plate, and so may tear and yield.
bool is_sheet(const Cloth& cloth);

// A copy that has these.
std::shared_ptr<const SceneDescription> with_changes(const SceneDescription& scene,
                                                     std::shared_ptr<const Changes> changes);
// To be edited.
Changes changes_of(const SceneDescription& scene);

}  // namespace sateen

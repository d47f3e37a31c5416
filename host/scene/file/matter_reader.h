// The keys of strands, loose particles, spring grids and soft solids.
#pragma once

#include "host/scene/file/mesh_library.h"

namespace sateen {

// `room` is how many more vertices the scene may take.
void check_vertex_count(const Field& field, double count, double room, std::string_view fix);

// Reads the entry's "strand", "particles" or "solid" into the cloth and its mesh. Returns false if it has none.
bool read_matter(const Field& entry, double room, const MeshLibrary& meshes, Cloth& cloth);
// After the mesh.
void read_springs(const Field& field, Cloth& cloth);
// Refuses the keys that only a sheet of fabric takes.
void check_sheet_keys(const Field& entry, const Cloth& cloth);

}  // namespace sateen

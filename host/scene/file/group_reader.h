// The keys of a scene that name groups of a mesh.
#pragma once

#include "host/scene/file/fabric_reader.h"

namespace sateen {

// Keeps only the faces of the group that `field` names, if it names one.
void keep_group(const Field& field, MeshSource& source);
// Likewise, in a cloth's mesh and its rest shape.
void keep_group(const Field& field, Cloth& cloth);

// Reads a cloth's "panels", once it has its mesh.
void read_panels(const Field& table, const Fabrics& fabrics, Cloth& cloth);

}  // namespace sateen

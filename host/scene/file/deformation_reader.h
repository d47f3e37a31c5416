// The keys of colliders that deform, and of what is mounted on them.
#pragma once

#include <optional>
#include <span>

#include "host/scene/file/mesh_library.h"

namespace sateen {

// Refuses "sequence" and "animation" on any shape but a mesh.
void check_deformable(const Field& entry, Shape shape);

// Reads a collider's "mesh", which may be a glTF file, and its "sequence" or "animation". It already has its placement.
void read_body(const Field& entry, MeshLibrary& meshes, Collider& collider);

// Reads the "body" and "anchor" of a pin, leash or backstop.
std::optional<Mount> read_mount(const Field& entry, std::span<const Collider> colliders);

}  // namespace sateen

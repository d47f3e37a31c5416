#pragma once

#include <filesystem>

#include <nlohmann/json_fwd.hpp>

#include "host/scene/description.h"

namespace sateen {

// Writes folder/scene.json with every default filled in, and the meshes it uses under folder/meshes. Loading it gives
// the same numbers, bit for bit.
void write_scene(const SceneDescription& scene, const std::filesystem::path& folder);

nlohmann::ordered_json fabric_json(const Fabric& fabric);

}  // namespace sateen

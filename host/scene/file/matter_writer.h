// Writes what matter_reader.h and extras_reader.h read.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "host/scene/description.h"

namespace sateen {

// Adds the keys of a cloth that is no sheet of fabric. A solid's mesh goes to meshes/LABEL.msh in the folder.
void add_matter_keys(nlohmann::ordered_json& entry, const Cloth& cloth, const std::filesystem::path& folder,
                     const std::string& label);

// Adds the lists that are not empty.
void add_extra_keys(nlohmann::ordered_json& document, const SceneDescription& scene);

}  // namespace sateen

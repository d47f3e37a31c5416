#pragma once

#include <functional>
#include <map>
#include <string>

#include "host/formats/field.h"
#include "host/scene/description.h"

namespace sateen {

using Fabrics = std::map<std::string, Fabric, std::less<>>;

// Reads a scene's "fabrics", with each "base" resolved.
Fabrics read_fabrics(const Field& table);

// The fabric whose name `field` holds: one of the scene's, or else a preset.
NamedFabric named_fabric(const Field& field, const Fabrics& fabrics);

}  // namespace sateen

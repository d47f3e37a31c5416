// What read_mesh calls for each format. `name` is for messages.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/geometry/mesh.h"

namespace sateen {

// A face's group is its "g", else its "o".
Mesh parse_obj(std::string_view bytes, const std::string& name, std::vector<std::string>& warnings);

Mesh parse_ply(std::string_view bytes, const std::string& name, std::vector<std::string>& warnings);

// Each facet has its own vertices. Its group is its solid, in a text file.
Mesh parse_stl(std::string_view bytes, const std::string& name, std::vector<std::string>& warnings);

}  // namespace sateen

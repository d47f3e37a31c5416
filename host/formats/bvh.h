// Biovision's motion capture files.
#pragma once

#include <string_view>

#include "host/geometry/skeleton.h"

namespace sateen {

// In the file's own units and axes. An end site is no joint. `name` is for messages.
SkeletalClip parse_bvh(std::string_view bytes, std::string_view name, std::vector<std::string>& warnings);

}  // namespace sateen

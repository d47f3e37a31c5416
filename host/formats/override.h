#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace sateen {

// Applies "dotted.path=VALUE" to a document called `name`. The value is JSON, or else a bare word. Missing objects on
// the way are created, and the index just past a list's end appends.
void apply_override(nlohmann::json& document, std::string_view setting, std::string_view name);

}  // namespace sateen

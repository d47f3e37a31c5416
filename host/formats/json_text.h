#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace sateen {

// Far deeper than any scene, and shallow enough for the recursion that copies and prints a value.
inline constexpr int kMaxJsonDepth = 32;

// Allows comments, and refuses a repeated key. An error starts with `name` and gives the place.
nlohmann::json parse_json(std::string_view text, std::string_view name);

}  // namespace sateen

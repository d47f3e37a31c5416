// The {axis} and {axis.field} in a product of jobs.
#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace sateen::batch {

// One value of each axis, by the axis's name. A value with fields stands for its "path", or else for itself.
using Point = std::map<std::string, nlohmann::json, std::less<>>;

// In all text within `value`. Text that is one placeholder becomes that value, whatever its type.
void fill_in(nlohmann::json& value, const Point& point, std::string_view place);

// Here a value with fields stands for its "name", and characters that a job's name cannot have become '_'.
std::string fill_in_name(std::string_view name, const Point& point, std::string_view place);

}  // namespace sateen::batch

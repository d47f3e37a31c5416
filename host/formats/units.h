// Sizes that betray a mesh in centimetres or millimetres.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "host/geometry/mesh.h"

namespace sateen {

// The most that a thing is likely to measure, in metres.
inline constexpr double kLargestCloth = 10;
inline constexpr double kLargestCollider = 50;
inline constexpr double kLargestProp = 6;  // a collider that is not flat, as a floor is
inline constexpr double kTallestBody = 3;

// kLargestCollider or kLargestProp.
double largest_likely_collider(const Mesh& mesh);

// If the mesh measures over `largest` at this scale: its size, its likely unit, and the value for the `setting`.
std::optional<std::string> unit_advice(const Mesh& mesh, double scale, double largest, std::string_view setting);

}  // namespace sateen

// Limits on input files, far above real use. docs/inputs.md states them.
#pragma once

#include <cstddef>

namespace sateen {

inline constexpr std::size_t kMaxFileBytes = std::size_t{2} << 30U;
// JSON and YAML take tens of times their size once they are read.
inline constexpr std::size_t kMaxTextBytes = std::size_t{256} << 20U;
inline constexpr std::size_t kMaxMeshVertices = 50'000'000;
inline constexpr std::size_t kMaxMeshFaces = 100'000'000;
// Cutting a polygon into triangles takes at least quadratic time.
inline constexpr std::size_t kMaxCorners = 4096;

}  // namespace sateen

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

// The solver works in float32, where the fourth power of a length, as in a squared area, must stay finite.
inline constexpr double kMaxCoordinate = 1e9;

// The numbers that a key takes, both ends included.
struct Limits {
  double low;
  double high;
};
inline constexpr Limits kCoordinate{-kMaxCoordinate, kMaxCoordinate};
inline constexpr Limits kPositive{1e-9, kMaxCoordinate};
inline constexpr Limits kZeroOrMore{0, kMaxCoordinate};

}  // namespace sateen

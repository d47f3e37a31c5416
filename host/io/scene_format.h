// The scene format's version, words and limits, shared by its reader and writer.
#pragma once

#include <array>
#include <string_view>

namespace sateen {

inline constexpr int kSceneVersion = 1;

// Each list is in the order of its enumeration.
inline constexpr auto kAxisNames = std::to_array<std::string_view>({"y", "z"});
inline constexpr auto kSelfContactNames = std::to_array<std::string_view>({"off", "particles", "certified"});
inline constexpr auto kQualityNames = std::to_array<std::string_view>({"draft", "default", "fine"});
inline constexpr auto kFieldNames = std::to_array<std::string_view>({"uniform", "radial", "vortex"});
inline constexpr auto kShapeNames =
    std::to_array<std::string_view>({"plane", "sphere", "capsule", "cylinder", "box", "hull", "mesh"});

// The solver works in float32, where the fourth power of a length, as in a squared area, must stay finite.
inline constexpr double kMaxCoordinate = 1e9;
inline constexpr int kMaxClothVertices = 10'000'000;  // in one scene
inline constexpr int kMaxFrames = 100'000'000;
inline constexpr int kMaxSolverCount = 100'000;  // substeps or iterations
inline constexpr int kMaxCollidersWithMass = 64;

// The numbers that a key takes, both ends included.
struct Limits {
  double low;
  double high;
};
inline constexpr Limits kCoordinate{-kMaxCoordinate, kMaxCoordinate};
inline constexpr Limits kPositive{1e-9, kMaxCoordinate};
inline constexpr Limits kZeroOrMore{0, kMaxCoordinate};
inline constexpr Limits kRestitution{0, 1};
inline constexpr Limits kStiffness{0, 1e15};
inline constexpr Limits kPositiveStiffness{1e-9, 1e15};
inline constexpr Limits kAirCoefficient{0, 100};
inline constexpr Limits kAirDensity{0, 2e4};
inline constexpr double kMaxWindSpeed = 1000;
inline constexpr Limits kFrameRate{1e-3, 1e6};

}  // namespace sateen

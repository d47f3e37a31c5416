// The scene format's version, words and limits, shared by its reader and writer.
#pragma once

#include <array>
#include <string_view>

#include "host/scene/fabric.h"
#include "host/scene/shape.h"

namespace sateen {

inline constexpr int kSceneVersion = 1;

// Each list is in the order of its enumeration.
inline constexpr auto kAxisNames = std::to_array<std::string_view>({"y", "z"});
inline constexpr auto kSelfContactNames = std::to_array<std::string_view>({"off", "particles", "certified"});
inline constexpr auto kQualityNames = std::to_array<std::string_view>({"draft", "default", "fine"});
inline constexpr auto kFieldNames = std::to_array<std::string_view>({"uniform", "radial", "vortex"});
#define SATEEN_NAME(Name, name) #name,
inline constexpr auto kShapeNames = std::to_array<std::string_view>({SATEEN_SHAPES(SATEEN_NAME)});
#undef SATEEN_NAME

inline constexpr int kMaxClothVertices = 10'000'000;  // in one scene
inline constexpr int kMaxFrames = 100'000'000;
inline constexpr int kMaxSolverCount = 100'000;  // substeps or iterations
inline constexpr int kMaxCollidersWithMass = 64;

inline constexpr Limits kAirDensity{0, 2e4};
inline constexpr double kMaxWindSpeed = 1000;
inline constexpr Limits kFrameRate{1e-3, 1e6};

}  // namespace sateen

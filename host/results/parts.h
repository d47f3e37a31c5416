// A result's vertices as the things that are drawn and exported: each cloth, the strands and the loose particles.
#pragma once

#include <span>

#include "host/results/render/scenery.h"
#include "host/scene/description.h"

namespace sateen {

// Both are empty if a result has only cloth.
struct Strands {
  std::vector<std::array<int, 2>> segments;
  std::vector<float> radii;  // m, per vertex; 0 for cloth
};

// It is triangles, segments or particles, and counts its own vertices from 0.
struct Part {
  enum class Kind : std::uint8_t { kSurface, kStrands, kParticles };

  std::string name;
  Kind kind = Kind::kSurface;
  render::Colour colour{};
  Mesh mesh{};
  Strands strands{};
  std::vector<int> vertices{};             // its indices in the result, rising
  render::Looks looks{};                   // in place of its colour
  std::vector<std::array<Uv, 3>> atlas{};  // per triangle, if it has one
};

// `cloth` is all cloths as one mesh, with every vertex of the result.
std::vector<Part> parts_of(const SceneDescription& scene, const Mesh& cloth, const Strands& strands,
                           const render::Looks& looks = {}, std::span<const std::array<Uv, 3>> atlas = {});

// The colour of a part.
render::Colour dye_of(std::size_t part);

inline constexpr render::Colour kColliderColour{0.5, 0.52, 0.56};
inline constexpr render::Colour kGroundColour{0.74, 0.73, 0.71};

}  // namespace sateen

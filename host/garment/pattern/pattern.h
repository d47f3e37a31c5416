// Sewing patterns, from GarmentCode's format (docs/patterns.md) or a sewing file (docs/sewing.md). Lengths are in
// metres once read.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/garment/pattern/curve.h"
#include "kernels/math/vec3.h"

namespace sateen {

inline constexpr double kFoldedFlat = 170;  // degrees: as far as a fold goes, with the fabric's thickness in it

// What is done to an edge besides sewing it.
struct Finish {
  std::optional<double> angle{};  // degrees, to which it is pressed; towards the outer face if positive
  double stiffening = 0;          // m: it resists bending along it as a strip of its fabric this wide does
  double elastic_length = 1;      // at rest, over the edge's
  double elastic_stiffness = 0;   // N, for a strain of 1; 0 without elastic
  double button = 0;              // m: the diameter of one that sits on a point

  bool operator==(const Finish&) const = default;
};

struct PanelEdge {
  Curve curve;
  std::string label;  // may be empty
  Finish finish{};
};

enum class Region : std::uint8_t { kFront, kBack, kNeck, kWaist, kLeftArm, kRightArm, kLeftLeg, kRightLeg };

// A chart is a part of the body laid flat and seen from outside, with x = 0 down its middle and y = 0 at its top.
struct Chart {
  Region region = Region::kFront;
  bool from_waist = false;  // the front and the back otherwise hang from the shoulders
  double lap = -1;          // where it goes right round: the sign of x at the end that lies over the other
};

struct Panel {
  std::string name;
  std::string label;             // the body part that it belongs on; may be empty
  std::vector<PanelEdge> edges;  // a closed loop, which may run either way round
  Vec3d origin{};                // where the panel's origin and axes lie in the world
  Vec3d x_axis{1, 0, 0};
  Vec3d y_axis{0, 1, 0};
  // Inside it, for the mesh to follow. They meet each other only at their ends, and the loop only at its corners. One
  // of no length is a point.
  std::vector<PanelEdge> lines{};
  std::optional<Chart> chart{};  // with one, the origin and the axes lie in that, and not in the world
  int layer = 0;                 // it starts over those of a lower one
  bool is_applied = false;       // it lies on or under another, as a pocket or a lining does
  bool is_fused = false;

  [[nodiscard]] Vec3d placed(Flat point) const { return origin + point.x * x_axis + point.y * y_axis; }
};

struct StitchSide {
  int panel = 0;
  int edge = 0;  // its lines are counted after its edges
};

struct Stitch {
  std::array<StitchSide, 2> sides;
  bool same_direction = false;  // "right_wrong": start joins start. Otherwise start joins end
};

struct Pattern {
  std::filesystem::path file;
  std::vector<Panel> panels;     // as in the file's panel_order, then by name
  std::vector<Stitch> stitches;  // a seam of three layers is two, which share their first side
};

// `size` is one of a graded pattern's.
Pattern load_pattern(const std::filesystem::path& file, std::vector<std::string>& warnings,
                     const std::optional<std::string>& size = {});

// `file` is for messages.
Pattern parse_pattern(std::string_view text, const std::filesystem::path& file, std::vector<std::string>& warnings,
                      const std::optional<std::string>& size = {});

}  // namespace sateen

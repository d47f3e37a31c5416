// Sewing patterns in GarmentCode's format (docs/patterns.md). Lengths are in metres once read.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/garment/pattern/curve.h"
#include "kernels/math/vec3.h"

namespace sateen {

struct PanelEdge {
  Curve curve;
  std::string label;  // may be empty
};

struct Panel {
  std::string name;
  std::string label;             // the body part that it belongs on; may be empty
  std::vector<PanelEdge> edges;  // a closed loop, which may run either way round
  Vec3d origin{};                // where the panel's origin and axes lie in the world
  Vec3d x_axis{1, 0, 0};
  Vec3d y_axis{0, 1, 0};

  [[nodiscard]] Vec3d placed(Flat point) const { return origin + point.x * x_axis + point.y * y_axis; }
};

struct StitchSide {
  int panel = 0;
  int edge = 0;
};

struct Stitch {
  std::array<StitchSide, 2> sides;
  bool same_direction = false;  // "right_wrong": start joins start. Otherwise start joins end
};

struct Pattern {
  std::filesystem::path file;
  std::vector<Panel> panels;  // as in the file's panel_order, then by name
  std::vector<Stitch> stitches;
};

Pattern load_pattern(const std::filesystem::path& file, std::vector<std::string>& warnings,
                     const std::optional<std::string>& size = {});

// `file` is for messages.
Pattern parse_pattern(std::string_view text, const std::filesystem::path& file, std::vector<std::string>& warnings);

}  // namespace sateen

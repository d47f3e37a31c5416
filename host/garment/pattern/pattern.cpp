#include "host/garment/pattern/pattern.h"

#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>
#include <numbers>
#include <utility>

#include "host/base/text_file.h"
#include "host/formats/field.h"
#include "host/formats/json_text.h"
#include "host/garment/cad/sewing_file.h"

namespace sateen {
namespace {

constexpr auto kCurveNames = std::to_array<std::string_view>({"quadratic", "cubic", "circle"});
constexpr auto kCoordinateNames = std::to_array<std::string_view>({"relative", "absolute"});
constexpr auto kStitchFlags = std::to_array<std::string_view>({"right_wrong"});

constexpr std::size_t kMaxPanels = 1000;
constexpr std::size_t kMaxEdges = 10000;  // of a panel

struct Properties {
  double unit = 0.01;     // m
  bool absolute = false;  // a bare control point is in the panel's coordinates
  bool centred = false;   // a panel turns about the mean of its corners
};

Properties read_properties(const Field& field, std::vector<std::string>& warnings) {
  Properties result;
  if (const Field units = field["units_in_meter"]) {
    result.unit = 1 / units.number(kPositive);
  } else {
    warnings.push_back(units.note("missing, so lengths are taken as centimetres"));
  }
  if (const Field coordinates = field["curvature_coords"]) result.absolute = coordinates.choice(kCoordinateNames) == 1;
  if (const Field centred = field["normalize_panel_translation"]) result.centred = centred.boolean();
  return result;
}

std::vector<Field> list_of(const Field& field, std::size_t fewest, std::size_t most, std::string_view form) {
  std::vector<Field> parts = field.is_list() ? field.elements() : std::vector<Field>();
  if (parts.size() < fewest || parts.size() > most) field.fail(fmt::format("write {}", form));
  return parts;
}

Flat read_point(const Field& field) {
  const std::vector<Field> parts = list_of(field, 2, 2, "two numbers, as in [x, y]");
  return {parts[0].number(kCoordinate), parts[1].number(kCoordinate)};
}

std::string read_label(const Field& field) { return field && !field.is("") ? field.text() : ""; }

Curve read_arc(const Field& params, Flat start, Flat end, double unit) {
  const std::vector<Field> parts = list_of(params, 3, 3, "[radius, large, right], with flags of 0 or 1");
  const double small = 2 * std::asin(std::min(1.0, norm(end - start) / (2 * unit * parts[0].number(kPositive))));
  const bool large = parts[1].integer(0, 1) == 1;
  if (large && small == 0) params.fail("an arc cannot end where it starts; split the circle into two edges");
  const double sweep = large ? 2 * std::numbers::pi - small : small;
  return Curve::arc(start, end, parts[2].integer(0, 1) == 1 ? sweep : -sweep);
}

// `pivot` has been taken from the ends already.
Curve read_curve(const Field& field, Flat start, Flat end, Flat pivot, const Properties& properties) {
  if (!field) return Curve::bezier({start, end});
  const auto relative = [&](const Field& control) {
    const Flat point = read_point(control);
    return start + point.x * (end - start) + point.y * left_of(end - start);
  };
  if (field.is_list()) {
    const Flat control = properties.absolute ? properties.unit * read_point(field) - pivot : relative(field);
    return Curve::bezier({start, control, end});
  }
  const std::string_view type = kCurveNames[field["type"].choice(kCurveNames)];
  if (type == "circle") return read_arc(field["params"], start, end, properties.unit);
  if (type == "quadratic") {
    return Curve::bezier(
        {start, relative(list_of(field["params"], 1, 1, "one control point, as in [[u, v]]")[0]), end});
  }
  const std::vector<Field> controls = list_of(field["params"], 2, 2, "two control points, as in [[u, v], [u, v]]");
  return Curve::bezier({start, relative(controls[0]), relative(controls[1]), end});
}

std::vector<PanelEdge> read_edges(const Field& field, const std::vector<Flat>& corners, Flat pivot,
                                  const Properties& properties) {
  const auto corner = [&](const Field& edge, int end) {
    const std::vector<Field> ends = list_of(edge["endpoints"], 2, 2, "two vertex indices, as in [0, 1]");
    return ends[end].integer(0, static_cast<int>(corners.size()) - 1);
  };
  const std::vector<Field> edges =
      list_of(field, 2, kMaxEdges, fmt::format("a list of 2 to {} edges that form a loop", kMaxEdges));
  std::vector<PanelEdge> result;
  int reached = corner(edges.back(), 1);
  for (const Field& edge : edges) {
    edge.allow_keys({"endpoints", "curvature", "label"});
    if (corner(edge, 0) != reached) {
      edge["endpoints"].fail(fmt::format("the edge before ends at vertex {}; list the edges as one loop", reached));
    }
    const Flat start = corners[reached] - pivot;
    reached = corner(edge, 1);
    result.push_back(
        {read_curve(edge["curvature"], start, corners[reached] - pivot, pivot, properties), read_label(edge["label"])});
  }
  return result;
}

// About the fixed x axis, then y, then z.
Vec3d rotated(Vec3d v, const Vec3d& degrees) {
  const auto turn = [](double& a, double& b, double angle) {
    const Flat result = turned({a, b}, angle * std::numbers::pi / 180);
    a = result.x;
    b = result.y;
  };
  turn(v.y, v.z, degrees.x);
  turn(v.z, v.x, degrees.y);
  turn(v.x, v.y, degrees.z);
  return v;
}

Panel read_panel(const Field& field, std::string_view name, const Properties& properties) {
  std::vector<Flat> corners;
  Flat sum;
  for (const Field& vertex : list_of(field["vertices"], 2, SIZE_MAX, "a list of two or more [x, y] corners")) {
    corners.push_back(properties.unit * read_point(vertex));
    sum = sum + corners.back();
  }
  const Flat pivot = properties.centred ? 1.0 / static_cast<double>(corners.size()) * sum : Flat{};
  const Vec3d rotation = field["rotation"].vector();
  return {.name = std::string(name),
          .label = read_label(field["label"]),
          .edges = read_edges(field["edges"], corners, pivot, properties),
          .origin = properties.unit * field["translation"].vector() + Vec3d{pivot.x, pivot.y, 0},
          .x_axis = rotated({1, 0, 0}, rotation),
          .y_axis = rotated({0, 1, 0}, rotation)};
}

std::vector<std::string_view> panel_names(const Field& pattern) {
  const std::vector<std::string_view> known = pattern["panels"].keys();
  if (known.empty()) pattern["panels"].fail("a sewing pattern needs at least one panel here");
  if (known.size() > kMaxPanels) {
    pattern["panels"].fail(
        fmt::format("it has {} panels, and the limit is {}; split the pattern", known.size(), kMaxPanels));
  }
  std::vector<std::string_view> names;
  const auto add = [&](std::string_view name) {
    if (std::ranges::find(names, name) == names.end()) names.push_back(name);
  };
  for (const Field& name : pattern["panel_order"].elements()) add(known[name.choice(known)]);
  for (const std::string_view name : known) add(name);
  return names;
}

Stitch read_stitch(const Field& field, const std::vector<std::string_view>& names, const std::vector<Panel>& panels) {
  const std::vector<Field> parts = list_of(field, 2, 3, R"(two sides, each as in {"panel": "front", "edge": 0})");
  Stitch stitch;
  std::array<std::string, 2> labels;
  for (int k = 0; k < 2; ++k) {
    StitchSide& side = stitch.sides[k];
    side.panel = static_cast<int>(parts[k]["panel"].choice(names));
    side.edge = parts[k]["edge"].integer(0, static_cast<int>(panels[side.panel].edges.size()) - 1);
    labels[k] = panels[side.panel].edges[side.edge].label;
  }
  if (!labels[0].empty() && !labels[1].empty() && labels[0] != labels[1]) {
    field.fail(fmt::format(R"(its edges are labelled "{}" and "{}"; keep one label)", labels[0], labels[1]));
  }
  stitch.same_direction = parts.size() == 3 && parts[2].choice(kStitchFlags) == 0;
  return stitch;
}

std::vector<Stitch> read_stitches(const Field& field, const std::vector<std::string_view>& names,
                                  const std::vector<Panel>& panels) {
  std::vector<Stitch> stitches;
  std::map<std::pair<int, int>, std::size_t> stitch_of;
  for (const Field& entry : field.elements()) {
    const Stitch stitch = read_stitch(entry, names, panels);
    for (const StitchSide& side : stitch.sides) {
      const auto [found, is_new] = stitch_of.try_emplace({side.panel, side.edge}, stitches.size());
      if (is_new) continue;
      entry.fail(fmt::format("edge {} of {} is already in stitch {}; sew each edge once", side.edge, names[side.panel],
                             found->second));
    }
    stitches.push_back(stitch);
  }
  return stitches;
}

// GarmentCode cuts a lapel as it lies once turned over, and sews it to the neckline right side to wrong.
void press_lapels(Pattern& pattern) {
  for (const Stitch& stitch : pattern.stitches) {
    for (int k = 0; k < 2 && stitch.same_direction; ++k) {
      Panel& body = pattern.panels[stitch.sides[k].panel];
      const Panel& lapel = pattern.panels[stitch.sides[1 - k].panel];
      PanelEdge& neckline = body.edges[stitch.sides[k].edge];
      if (!neckline.label.ends_with("_collar") || lapel.name.find("collar") == std::string::npos) continue;
      // Both face outwards, so that each sees the other on a different side.
      neckline.finish.angle = stitch.sides[k].panel < stitch.sides[1 - k].panel ? kFoldedFlat : -kFoldedFlat;
    }
  }
}

}  // namespace

Pattern parse_pattern(std::string_view text, const std::filesystem::path& file, std::vector<std::string>& warnings,
                      const std::optional<std::string>& size) {
  const std::string name = file.string();
  const nlohmann::json document = parse_json(text, name);
  const Field top(document, name);
  if (top["dxf"]) return read_sewing_file(top, file, size, warnings).pattern;
  if (size) warnings.push_back(name + " is not graded, so it is cut in its one size");
  const std::vector<std::string_view> names = panel_names(top["pattern"]);
  const Properties properties = read_properties(top["properties"], warnings);
  Pattern pattern;
  pattern.file = file;
  for (const std::string_view panel : names) {
    pattern.panels.push_back(read_panel(top["pattern"]["panels"][panel], panel, properties));
  }
  pattern.stitches = read_stitches(top["pattern"]["stitches"], names, pattern.panels);
  press_lapels(pattern);
  return pattern;
}

Pattern load_pattern(const std::filesystem::path& file, std::vector<std::string>& warnings,
                     const std::optional<std::string>& size) {
  return parse_pattern(read_text(file), file, warnings, size);
}

}  // namespace sateen

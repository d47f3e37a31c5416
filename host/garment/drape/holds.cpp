#include "host/garment/drape/holds.h"

#include <algorithm>
#include <cmath>

#include "host/garment/drape/arrange.h"

namespace sateen {
namespace {

// Shares of the figure's height.
constexpr double kHalfCollar = 0.075;  // a strap farther out slips off the shoulder
constexpr double kStraplessTop = 0.76;

constexpr double kRisingBands = 50;

Hold hold_in(const HalfSpace& space, std::vector<int> vertices = {}) {
  return {std::move(vertices), space.normal, space.level};
}

HalfSpace above(double level) { return {{0, 1, 0}, level}; }

// At least `distance` from the figure's middle, towards a side.
HalfSpace beside(const Figure& figure, double side, double distance) {
  return {{side, 0, 0}, side * figure.feet.x + distance};
}

struct Panels {
  std::vector<int> of_vertex;
  std::vector<Vec3d> centres;
};

Panels panels_of(const Garment& garment) {
  Panels panels{panel_of_vertices(garment), {}};
  for (const std::vector<int>& vertices : panel_vertices(garment))
    panels.centres.push_back(mean_of(garment.mesh, vertices));
  return panels;
}

// Whether a panel lies to one side and has its like on the other, as those of trousers do.
bool has_twin(const Panels& panels, const Vec3d& centre, const Figure& figure) {
  const Vec3d mirrored{2 * figure.feet.x - centre.x, centre.y, centre.z};
  return std::abs(centre.x - figure.feet.x) > 0.02 * figure.height &&
         std::ranges::any_of(panels.centres, [&](const Vec3d& other) {
           return (other.x - figure.feet.x) * (centre.x - figure.feet.x) < 0 &&
                  norm(other - mirrored) < 0.08 * figure.height;
         });
}

// Where a seam between a front and a back panel lies.
struct SeamPlace {
  Vec3d middle;
  Vec3d panels;  // the mean of their centres
  bool on_sleeve;
  bool on_leg;
};

// The half-spaces in which the point `at` of such a seam is to close.
std::vector<HalfSpace> guides_for(const SeamPlace& seam, const Vec3d& at, const Figure& figure) {
  const std::optional<Arm>& arm = figure.arms[seam.middle.x < figure.feet.x ? 0 : 1];
  if (seam.on_sleeve) {
    if (!arm) return {};
    return {dot(arm->lower_side.normal, seam.middle - seam.panels) > 0 ? arm->lower_side : arm->upper_side};
  }
  if (seam.middle.y > figure.armpit) return {above(figure.shoulder)};
  const double side = seam.panels.x < figure.feet.x ? -1 : 1;
  const Leg& leg = figure.legs[side < 0 ? 0 : 1];
  if (seam.on_leg && side * (seam.middle.x - seam.panels.x) < 0 &&
      seam.middle.y < figure.crotch + 0.05 * figure.height) {
    return {beside(figure, side, 0.008), leg.inner_side};
  }
  std::vector<HalfSpace> guides;
  if (seam.on_leg && at.y < figure.crotch) guides.push_back(leg.outer_side);
  if (arm) guides.push_back(at.y > figure.waist + 0.05 * figure.height ? arm->lower_side : arm->beneath);
  return guides;
}

// Its seams start on the right side of its limb.
bool is_rolled(const Panel& panel) { return panel.chart && panel.chart->region > Region::kBack; }

void add_to(std::vector<Hold>& holds, const HalfSpace& space, const std::array<int, 2>& pair) {
  auto hold = std::ranges::find_if(
      holds, [&](const Hold& known) { return known.normal == space.normal && known.level == space.level; });
  if (hold == holds.end()) hold = holds.insert(hold, hold_in(space));
  hold->vertices.insert(hold->vertices.end(), pair.begin(), pair.end());
}

void add_seam_holds(const Garment& garment, const Pattern& pattern, const Panels& panels, const Figure& figure,
                    std::vector<Hold>& holds) {
  for (const Seam& seam : garment.seams) {
    const int first = panels.of_vertex[seam.pairs[0][0]];
    const int second = panels.of_vertex[seam.pairs[0][1]];
    const Vec3d& front = panels.centres[first];
    const Vec3d& back = panels.centres[second];
    if (is_rolled(pattern.panels[first]) || is_rolled(pattern.panels[second])) continue;
    if ((front.z - figure.feet.z) * (back.z - figure.feet.z) >= 0) continue;
    SeamPlace place{{},
                    0.5 * (front + back),
                    is_sleeve(garment, first) && is_sleeve(garment, second),
                    has_twin(panels, front, figure)};
    for (const auto& pair : seam.pairs)
      place.middle += (1.0 / static_cast<double>(seam.pairs.size())) * mean_of(garment.mesh, pair);
    for (const auto& pair : seam.pairs) {
      for (const HalfSpace& space : guides_for(place, mean_of(garment.mesh, pair), figure)) add_to(holds, space, pair);
    }
  }
}

// What is too long is gathered up evenly from the crotch down. Pushed by its hem alone, a trouser leg rolls inwards.
void add_rising_holds(const Garment& garment, const Panels& panels, const Figure& figure, std::vector<Hold>& holds) {
  const double lowest = std::ranges::min(garment.mesh.points, {}, &Vec3d::y).y;
  if (lowest >= figure.ankle) return;
  std::map<int, std::vector<int>> bands;
  for (int vertex = 0; vertex < std::ssize(garment.mesh.points); ++vertex) {
    const double share = (garment.mesh.points[vertex].y - lowest) / (figure.crotch - lowest);
    if (share < 1 && !is_sleeve(garment, panels.of_vertex[vertex]))
      bands[static_cast<int>(kRisingBands * share)].push_back(vertex);
  }
  for (auto& [band, vertices] : bands) {
    holds.push_back(hold_in(above(std::lerp(figure.ankle, figure.crotch, band / kRisingBands)), std::move(vertices)));
  }
}

void add_hem_holds(const Garment& garment, const Panels& panels, const Figure& figure, std::vector<Hold>& holds) {
  Hold legs = hold_in(above(figure.ankle));
  std::array<std::vector<int>, 2> sleeves;
  for (int vertex = 0; vertex < std::ssize(garment.mesh.points); ++vertex) {
    const int panel = panels.of_vertex[vertex];
    if (is_sleeve(garment, panel)) {
      sleeves[panels.centres[panel].x < figure.feet.x ? 0 : 1].push_back(vertex);
    } else if (garment.mesh.points[vertex].y < figure.ankle + 0.1 * figure.height) {
      legs.vertices.push_back(vertex);
    }
  }
  holds.push_back(legs);
  add_rising_holds(garment, panels, figure, holds);
  for (int side = 0; side < 2; ++side) {
    if (const std::optional<Arm>& arm = figure.arms[side]) holds.push_back(hold_in(arm->above_wrist, sleeves[side]));
  }
}

}  // namespace

std::vector<Hold> wearing_holds(const Garment& garment, const Figure& figure) {
  const std::map<std::string, HalfSpace> spaces{{"lower_interface", above(figure.waist)},
                                                {"strapless_top", above(figure.feet.y + kStraplessTop * figure.height)},
                                                {"left_collar", beside(figure, -1, -kHalfCollar * figure.height)},
                                                {"right_collar", beside(figure, 1, -kHalfCollar * figure.height)}};
  std::vector<Hold> holds;
  for (const LabelledEdge& edge : garment.labels) {
    if (spaces.contains(edge.label)) holds.push_back(hold_in(spaces.at(edge.label), edge.vertices));
  }
  return holds;
}

std::vector<Hold> sewing_holds(const Garment& garment, const Pattern& pattern, const Figure& figure) {
  const Panels panels = panels_of(garment);
  std::vector<Hold> holds = wearing_holds(garment, figure);
  add_seam_holds(garment, pattern, panels, figure, holds);
  add_hem_holds(garment, panels, figure, holds);
  return holds;
}

}  // namespace sateen

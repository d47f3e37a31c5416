#include "host/garment/drape/dresser.h"

#include <algorithm>
#include <cmath>

#include "host/garment/drape/arrange.h"
#include "host/garment/drape/basting.h"
#include "host/garment/drape/collar.h"
#include "host/garment/drape/finishes.h"
#include "host/garment/drape/holds.h"
#include "host/garment/drape/placing.h"
#include "host/garment/drape/stand_in.h"
#include "host/geometry/untangle/untangle.h"
#include "kernels/data/records.h"

namespace sateen {

struct Dresser::Method {
  SelfContact self_contact;  // while the seams close
  double speed;              // m/s, at which they close
};

namespace {

// Coarse cloth is thicker, which lets it take long substeps and leaves room for the fine folds.
constexpr double kCoarseThickness = 0.004;
constexpr double kCoarseWaveSpeed = 80;        // m/s, at most
constexpr double kCoarseBendingLength = 0.48;  // edges, at least; at 0.62 a skirt on 2 cm edges stands 6% wider
constexpr double kStandInError = 0.0012;       // m; well within the half thickness
constexpr double kPanelGap = 2 * kCoarseThickness;

constexpr Stepping kCoarseStepping{6, 6};  // the drag is critical for a pendulum of 1 m
constexpr double kSewingDrag = 15;         // 1/s
constexpr double kHoldLead = 0.7;          // share of the sewing, after which seams are on the right side of each limb
constexpr double kSewingTail = 0.3;        // s, for seams that were held up
constexpr double kHoldTime = 0.4;          // s, in which holds take their vertices to their places
constexpr double kHoldRelease = 0.7;       // s
constexpr Calm kHanging{60, 0.03};
constexpr int kMostHangingFrames = 150;
constexpr int kHopelessCrossings = 100;  // after untangling; hanging so would take minutes, and free none

constexpr double kOpenSeam = 0.025;     // m: a tight seam gapes by less
constexpr double kCaughtStretch = 2;    // of an edge at a seam that was welded round something
constexpr double kWornAbove = 0.3;      // share of the figure's height
constexpr double kNearFloor = 0.1;      // share of the figure's height; sewing holds hems at 0.075
constexpr double kWearingTension = 10;  // N/m: where a straight line stands in for a curve
constexpr double kWornWithin = 0.01;    // m, and as much again for each garment beneath

template <class Change>
void change_fabrics(Cloth& cloth, const Change& change) {
  change(cloth.fabric);
  for (auto& [name, named] : cloth.panels) change(named.fabric);
}

// Threads that stretch by a thousandth under the garment's weight hang like any stiffer ones, and take longer substeps.
// Folds finer than the mesh would only crumple it, and the crumples would outlast the settling. Friction would keep
// them too.
void coarsen(Fabric& fabric, double edge) {
  fabric.thickness = std::max(fabric.thickness, kCoarseThickness);
  for (const int way : {kWarp, kWeft, kShear}) {
    if (fabric.curves[way].used().empty()) continue;
    set_curve(fabric, way, {{CurvePoint{curve_of(fabric, way).strain_at(kWearingTension), kWearingTension}}});
  }
  fabric.hysteresis = {};
  fabric.bending_hysteresis = 0;
  for (double& stretch : fabric.stretch)
    stretch = std::min(stretch, kCoarseWaveSpeed * kCoarseWaveSpeed * fabric.density);
  const double least_bending = fabric.density * kEarthGravity * std::pow(kCoarseBendingLength * edge, 3);
  for (double& bending : fabric.bending) bending = std::max(bending, least_bending);
}

double gap_of(const Mesh& mesh, const std::array<int, 2>& pair) {
  return norm(mesh.points[pair[0]] - mesh.points[pair[1]]);
}

double widest_gap(const Mesh& mesh, const Seam& seam) {
  double widest = 0;
  for (const auto& pair : seam.pairs) widest = std::max(widest, gap_of(mesh, pair));
  return widest;
}

// The most that an edge at a sewn seam is stretched.
double stretch_at(const Garment& garment, const Seam& seam) {
  std::vector<bool> on_seam(garment.mesh.points.size());
  for (const auto& pair : seam.pairs) on_seam[pair[0]] = true;
  double most = 0;
  for (std::size_t side = 0; side < 3 * garment.mesh.triangles.size(); ++side) {
    const Triangle& corners = garment.mesh.triangles[side / 3];
    const std::array<int, 2> ends{corners[side % 3], corners[(side + 1) % 3]};
    if (!on_seam[ends[0]] && !on_seam[ends[1]]) continue;
    const Uv& a = garment.eased_uvs[garment.eased_triangles[side / 3][side % 3]];
    const Uv& b = garment.eased_uvs[garment.eased_triangles[side / 3][(side + 1) % 3]];
    most = std::max(most, gap_of(garment.mesh, ends) / std::hypot(a[0] - b[0], a[1] - b[1]));
  }
  return most;
}

// Whether a mesh's UVs are its flat pattern in metres, as in a drape's result.
bool has_flat_uvs(const Mesh& mesh) {
  std::size_t alike = 0;
  for (std::size_t index = 0; index < mesh.uv_triangles.size(); ++index) {
    const Uv& a = mesh.uvs[mesh.uv_triangles[index][0]];
    const Uv& b = mesh.uvs[mesh.uv_triangles[index][1]];
    const double stretch =
        gap_of(mesh, {mesh.triangles[index][0], mesh.triangles[index][1]}) / std::hypot(a[0] - b[0], a[1] - b[1]);
    alike += static_cast<std::size_t>(stretch > 0.85 && stretch < 1.2);
  }
  return 5 * alike > 4 * mesh.triangles.size();
}

std::vector<Hold> timed(std::vector<Hold> holds, double time) {
  for (Hold& hold : holds) hold.time = time;
  return holds;
}

}  // namespace

Cloth cloth_of(const Garment& garment, const Wearable& wearable) {
  Mesh mesh = garment.mesh;
  Cloth cloth;
  if (wearable.pattern) {
    mesh.uvs = garment.eased_uvs;
    mesh.uv_triangles = garment.eased_triangles;
    mesh.group_names = garment.panel_names;
    mesh.triangle_groups = garment.panel;
  }
  if (wearable.pattern || has_flat_uvs(wearable.mesh)) {
    cloth.rest = RestShape::kUv;
  } else {
    cloth.rest = RestShape::kFile;
    cloth.rest_source.mesh = std::make_shared<Mesh>(wearable.mesh);
  }
  cloth.name = wearable.name;
  cloth.source.mesh = std::make_shared<Mesh>(std::move(mesh));
  cloth.fabric_name = wearable.fabric.name;
  cloth.fabric = wearable.fabric.fabric;
  cloth.panels = wearable.panels;
  if (wearable.pattern) add_finishes(cloth, garment, *wearable.pattern);
  return cloth;
}

Dresser::Dresser(const MeshSource& body, const DrapeOptions& options, Stager& stager)
    : figure_(measure_figure(body, options.measurements)),
      obstacles_{stand_in_for(*body.mesh, kStandInError)},
      distance_(*body.mesh),
      stager_(stager),
      spacing_(2 * options.resolution) {}

DrapedGarment Dresser::put_on(const Wearable& wearable) {
  DrapedGarment draped;
  if (wearable.pattern) {
    draped = tailor(wearable);
  } else {
    draped.garment.mesh = wearable.mesh;
    draped.box_points = wearable.mesh.points;
  }
  draped.name = wearable.name;
  obstacles_.push_back({{}, std::make_shared<Mesh>(draped.garment.mesh)});
  return draped;
}

std::vector<int> Dresser::fallen(const Mesh& garment) const {
  const auto layers = static_cast<double>(std::max<std::size_t>(obstacles_.size() - 1, 1));
  return distance_.fallen(garment, figure_.feet.y + kWornAbove * figure_.height, layers * kWornWithin);
}

void Dresser::add_floor(SceneDescription& scene) const {
  double lowest = kUnlimited;
  for (const Cloth& cloth : scene.cloths)
    lowest = std::min(lowest, std::ranges::min(cloth.source.mesh->points, {}, &Vec3d::y).y);
  if (!figure_.has_feet || lowest < figure_.feet.y || lowest > figure_.feet.y + kNearFloor * figure_.height) return;
  Collider& floor = scene.colliders.emplace_back();
  floor.name = "floor";
  floor.placement.translate = {figure_.feet.x, figure_.feet.y, figure_.feet.z};
}

int Dresser::Attempt::faults() const {
  return 4 * static_cast<int>(crossings > 0) + 2 * static_cast<int>(draped.slid_off) +
         static_cast<int>(!draped.open_seams.empty());
}

DrapedGarment Dresser::place(const Pattern& pattern) const {
  DrapedGarment placed;
  placed.garment = cut(pattern, spacing_);
  const bool has_charts = pattern.panels.front().chart.has_value();
  if (has_charts) {
    place_charts(placed.garment, pattern, figure_, obstacles_, kPanelGap);
  } else {
    placed.shift = shift_to_suit(placed.garment, figure_);
    for (Vec3d& point : placed.garment.mesh.points) point += placed.shift;
  }
  Garment box = placed.garment;
  sew(box);
  refine(box);
  placed.box_points = std::move(box.mesh.points);
  if (!has_charts) clear_panels(placed.garment, obstacles_, figure_, kPanelGap);
  return placed;
}

// With contact between panels nothing can tangle, but a panel can be caught in another's seam. Without it, the reverse.
DrapedGarment Dresser::tailor(const Wearable& wearable) {
  constexpr std::array<Method, 3> kMethods{
      {{SelfContact::kCertified, 0.8}, {SelfContact::kOff, 0.8}, {SelfContact::kCertified, 0.35}}};
  const DrapedGarment placed = place(wearable.pattern.value_or(Pattern{}));
  std::optional<Attempt> best;
  int attempts = 0;
  for (const Method& method : kMethods) {
    Attempt next = attempt(placed, wearable, method);
    ++attempts;
    if (!best || next.faults() < best->faults()) best = std::move(next);
    if (best->faults() == 0 || stager_.is_interrupted()) break;
  }
  best->draped.attempts = attempts;
  return std::move(best->draped);
}

Dresser::Attempt Dresser::attempt(DrapedGarment draped, const Wearable& wearable, const Method& method) {
  stitch(draped, wearable, method);
  std::vector<std::array<int, 2>> basting = basting_of(draped.garment, wearable.pattern.value_or(Pattern{}));
  const std::vector<int> renamed = sew(draped.garment);
  for (auto& pair : basting) pair = {renamed[pair[0]], renamed[pair[1]]};
  std::erase_if(basting, [](const auto& pair) { return pair[0] == pair[1]; });
  int crossings = untangle_on_body(draped.garment.mesh);
  const bool is_hopeless = crossings > kHopelessCrossings;
  if (!is_hopeless) hang(draped.garment, wearable, basting);
  if (crossings > 0 && !is_hopeless) crossings = untangle_on_body(draped.garment.mesh);
  // Most seams that were held up come free once they are welded.
  std::erase_if(draped.open_seams,
                [&](int stitch) { return stretch_at(draped.garment, draped.garment.seams[stitch]) < kCaughtStretch; });
  draped.slid_off = !fallen(draped.garment.mesh).empty();
  return {std::move(draped), crossings};
}

SceneDescription Dresser::coarse_scene(const Garment& garment, const Wearable& wearable, int frames) const {
  Cloth cloth = cloth_of(garment, wearable);
  change_fabrics(cloth, [&](Fabric& fabric) { coarsen(fabric, spacing_); });
  SceneDescription scene = stager_.scene_for({&cloth, 1}, obstacles_, spacing_, frames, kCoarseStepping);
  scene.solver.untangle = false;
  return scene;
}

// Without weight or friction, so that the panels slide round the body to where they belong.
void Dresser::stitch(DrapedGarment& draped, const Wearable& wearable, const Method& method) {
  Garment& garment = draped.garment;
  const Pattern pattern = wearable.pattern.value_or(Pattern{});
  const std::vector<bool> in_collar = collar_vertices(garment, pattern);
  // It waits out of the way.
  for (std::size_t vertex = 0; vertex < in_collar.size(); ++vertex)
    garment.mesh.points[vertex].y += in_collar[vertex] ? figure_.height / 2 : 0;
  std::vector<std::array<int, 2>> pairs;
  double widest = 0;
  for (const Seam& seam : garment.seams) {
    std::ranges::copy_if(seam.pairs, std::back_inserter(pairs), [&](const auto& pair) {
      return pair[0] != pair[1] && !in_collar[pair[0]] && !in_collar[pair[1]];
    });
  }
  for (const auto& pair : pairs) widest = std::max(widest, gap_of(garment.mesh, pair));
  std::ranges::copy(basting_of(garment, pattern), std::back_inserter(pairs));
  const double time = std::max(widest / method.speed, 2 * kHoldTime);
  SceneDescription scene = coarse_scene(garment, wearable, static_cast<int>(60 * (time + kSewingTail)));
  scene.gravity = {};
  scene.solver.self_contact = method.self_contact;
  scene.solver.drag = kSewingDrag;
  Cloth& cloth = scene.cloths[0];
  change_fabrics(cloth, [](Fabric& fabric) { fabric.friction = 0; });
  cloth.links.clear();  // elastic would bunch a panel before it is round the body
  cloth.holds = timed(sewing_holds(garment, pattern, figure_), kHoldLead * time);
  cloth.stitches = {.pairs = std::move(pairs), .time = time, .gap = cloth.fabric.thickness};
  stager_.run("sewing", scene, {}).copy_to(garment.mesh);
  set_collar(garment, pattern, in_collar, kPanelGap);

  for (const Seam& seam : garment.seams) {
    const double gap = widest_gap(garment.mesh, seam);
    draped.widest_seam = std::max(draped.widest_seam, gap);
    if (gap > kOpenSeam) draped.open_seams.push_back(seam.stitch);
  }
}

int Dresser::untangle_on_body(Mesh& mesh) const {
  UntangleOptions options;
  for (const MeshSource& obstacle : obstacles_) options.obstacles.push_back(*obstacle.mesh);
  return untangle(mesh, options).crossings_after;
}

void Dresser::hang(Garment& garment, const Wearable& wearable, const std::vector<std::array<int, 2>>& basting) {
  SceneDescription held = coarse_scene(garment, wearable, kMostHangingFrames);
  held.cloths[0].holds = timed(wearing_holds(garment, figure_), kHoldTime);
  for (Hold& hold : held.cloths[0].holds) hold.release = kHoldRelease;
  held.cloths[0].stitches = {.pairs = basting, .time = kHoldTime, .gap = spacing_ / 2};
  add_floor(held);
  stager_.run("hanging", held, kHanging).copy_to(garment.mesh);
}

}  // namespace sateen

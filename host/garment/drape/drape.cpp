#include "host/garment/drape/drape.h"

#include <algorithm>

#include "host/garment/drape/dresser.h"
#include "host/garment/drape/finishes.h"
#include "host/garment/drape/wear.h"
#include "host/geometry/untangle/untangle.h"

namespace sateen {
namespace {

constexpr int kMostFrames = 360;
constexpr Calm kRest{20, 0.01};
// m/s. Split triangles start a little off their rest shape, which would crack stiff, light cloth like a whip.
constexpr double kSettlingSpeed = 0.15;
// Cotton that is sewn in close layers quivers at 3 cm/s for good with 8 substeps, or with two iterations.
constexpr Stepping kTailored{10, 12};
constexpr int kTailoredIterations = 3;
constexpr Stepping kSettling{10, 5};  // only folds sway by now, and they are shorter than the garment

// Patterns were sewn over a stand-in for the body, and a given mesh may lie anywhere.
// Returns whether they are clear.
bool put_in_order(std::vector<DrapedGarment>& garments, const MeshSource& body) {
  Mesh all;
  UntangleOptions options;
  options.obstacles = {*body.mesh};
  for (std::size_t layer = 0; layer < garments.size(); ++layer) {
    const Mesh& mesh = garments[layer].garment.mesh;
    const int first = static_cast<int>(all.points.size());
    for (const auto& [a, b, c] : mesh.triangles) all.triangles.push_back({first + a, first + b, first + c});
    all.points.insert(all.points.end(), mesh.points.begin(), mesh.points.end());
    options.layers.resize(all.points.size(), static_cast<int>(layer));
  }
  const bool clear = untangle(all, options).crossings_after == 0;
  auto point = all.points.begin();
  for (DrapedGarment& draped : garments) {
    for (Vec3d& own : draped.garment.mesh.points) own = *point++;
  }
  return clear;
}

std::vector<std::string> panels_with(const Garment& garment, const std::vector<int>& vertices) {
  std::vector<bool> listed(garment.mesh.points.size());
  for (const int vertex : vertices) listed[vertex] = true;
  std::vector<std::string> names;
  for (std::size_t triangle = 0; triangle < garment.panel.size(); ++triangle) {
    const std::string& name = garment.panel_names[garment.panel[triangle]];
    if (listed[garment.mesh.triangles[triangle][0]] && (names.empty() || names.back() != name)) names.push_back(name);
  }
  return names;
}

}  // namespace

Drape drape(const std::vector<Wearable>& outfit, const MeshSource& body, const DrapeOptions& options) {
  Stager stager(options);
  Dresser dresser(body, options, stager);
  Drape result;
  for (const Wearable& wearable : outfit) {
    result.garments.push_back(dresser.put_on(wearable));
    if (!wearable.pattern) continue;
    refine(result.garments.back().garment);
    add_buttons(result.garments.back().garment, result.garments.back().box_points);
  }
  const bool clear = put_in_order(result.garments, body);

  std::vector<Cloth> cloths;
  cloths.reserve(outfit.size());
  for (std::size_t index = 0; index < outfit.size(); ++index)
    cloths.push_back(cloth_of(result.garments[index].garment, outfit[index]));
  const bool is_tailored = std::ranges::any_of(cloths, [](const Cloth& cloth) { return !cloth.stiffeners.empty(); });
  // Cloth that is caught never rests, and has failed already.
  result.scene = stager.scene_for(cloths, {&body, 1}, options.resolution, clear ? kMostFrames : kRest.after,
                                  is_tailored ? kTailored : kSettling);
  if (std::ranges::all_of(outfit, [](const Wearable& wearable) { return wearable.pattern.has_value(); })) {
    result.scene.solver.speed_limit = std::min(result.scene.solver.speed_limit, kSettlingSpeed);
  }
  if (is_tailored && result.scene.solver.iterations == 0) result.scene.solver.iterations = kTailoredIterations;
  dresser.add_floor(result.scene);
  StageEnd end = stager.run(kSettlingStage, result.scene, kRest);
  result.scene.time.frames = end.log.world.frames;

  std::size_t first = 0;
  for (std::size_t index = 0; index < outfit.size(); ++index) {
    DrapedGarment& draped = result.garments[index];
    Mesh& mesh = draped.garment.mesh;
    end.copy_to(mesh, first);
    first += mesh.points.size();
    const std::vector<int> fallen = dresser.fallen(mesh);
    draped.slid_off = !fallen.empty();
    if (fallen.size() < mesh.points.size()) draped.lost_panels = panels_with(draped.garment, fallen);
    Mesh worn = *cloths[index].source.mesh;
    worn.points = mesh.points;
    if (fallen.empty()) draped.misworn = misworn_panels(worn, draped.box_points, dresser.figure(), dresser.body());
    for (const Vec3d& point : mesh.points)
      result.body_distances.push_back(static_cast<float>(dresser.body().nearest(point).distance));
  }
  result.positions = std::move(end.positions);
  result.log = std::move(end.log);
  result.settled = end.calm;
  result.warnings = stager.warnings();
  result.times = stager.times();
  return result;
}

}  // namespace sateen

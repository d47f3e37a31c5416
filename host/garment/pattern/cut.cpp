#include <fmt/core.h>

#include <map>
#include <utility>

#include "host/garment/pattern/cutting_plan.h"
#include "host/garment/pattern/ease.h"
#include "host/garment/pattern/garment.h"
#include "host/garment/pattern/panel_mesh.h"
#include "host/geometry/welds.h"
#include "sateen/error.h"

namespace sateen {
namespace {

constexpr double kEaseDepth = 1.7;  // spacings: just short of two rows of triangles
constexpr int kSmoothedSplits = 2;
constexpr int kMaxSplits = 20;

std::vector<Triangulation> mesh_panels(const Pattern& pattern, const CuttingPlan& plan, double spacing) {
  std::vector<Triangulation> meshes;
  for (const std::vector<Flat>& rim : plan.rims) {
    std::optional<Triangulation> mesh = Triangulation::of_polygon(rim);
    if (!mesh) {
      throw Error(fmt::format("{}: pattern.panels.{} has no area or crosses itself; redraw it as a simple loop",
                              pattern.file.string(), pattern.panels[meshes.size()].name));
    }
    fill(*mesh, spacing);
    meshes.push_back(std::move(*mesh));
  }
  return meshes;
}

// For each panel, the middles of the inner edges that sewing would shrink to a point or lay on another edge.
std::vector<std::vector<Flat>> clashing_edges(const std::vector<Triangulation>& meshes, const CuttingPlan& plan) {
  std::size_t vertices = plan.first_vertex.back();
  std::vector<int> first_inner;
  for (const Triangulation& mesh : meshes) {
    first_inner.push_back(static_cast<int>(vertices) - mesh.corners());
    vertices += mesh.points().size() - mesh.corners();
  }
  Welds welds(vertices);
  for (const auto& pairs : plan.pairs) {
    for (const auto& [a, b] : pairs) welds.join(a, b);
  }
  std::map<std::array<int, 2>, std::vector<std::pair<int, int>>> landing_on;
  for (int panel = 0; std::cmp_less(panel, meshes.size()); ++panel) {
    const Triangulation& mesh = meshes[panel];
    const auto index = [&](int v) { return v + (v < mesh.corners() ? plan.first_vertex[panel] : first_inner[panel]); };
    for (int edge = 0; edge < mesh.half_edges(); ++edge) {
      const int a = mesh.origin(edge);
      const int b = mesh.origin(Triangulation::next(edge));
      if (mesh.twin(edge) > edge || std::min(a, b) >= mesh.corners()) continue;
      landing_on[welds.edge(index(a), index(b))].emplace_back(panel, edge);
    }
  }
  std::vector<std::vector<Flat>> middles(meshes.size());
  for (const auto& [ends, edges] : landing_on) {
    if (edges.size() == 1 && ends[0] != ends[1]) continue;
    for (const auto& [panel, edge] : edges) {
      const Triangulation& mesh = meshes[panel];
      if (mesh.twin(edge) >= 0) middles[panel].push_back(between(mesh.start(edge), mesh.start(mesh.twin(edge)), 0.5));
    }
  }
  return middles;
}

// Smoothing may flip a clash back in, so the later rounds do without it.
void split_clashing_edges(const Pattern& pattern, const CuttingPlan& plan, std::vector<Triangulation>& meshes) {
  for (int round = 0;; ++round) {
    const std::vector<std::vector<Flat>> middles = clashing_edges(meshes, plan);
    if (std::ranges::all_of(middles, &std::vector<Flat>::empty)) return;
    for (std::size_t panel = 0; panel < meshes.size(); ++panel) {
      if (middles[panel].empty()) continue;
      if (round == kMaxSplits) {
        throw Error(fmt::format("{}: pattern.panels.{} is too narrow between its seams to mesh; widen it",
                                pattern.file.string(), pattern.panels[panel].name));
      }
      for (const Flat middle : middles[panel]) meshes[panel].insert(middle);
      if (round < kSmoothedSplits) smooth(meshes[panel]);
    }
  }
}

// Appends to `rim_vertices` the index in the garment of each vertex of the rim.
void add_panel(Garment& garment, const Panel& panel, const Triangulation& mesh, std::vector<int>& rim_vertices) {
  const int first = static_cast<int>(garment.mesh.points.size());
  for (int i = 0; i < mesh.corners(); ++i) rim_vertices.push_back(first + i);
  for (const Flat point : mesh.points()) {
    garment.mesh.points.push_back(panel.placed(point));
    garment.mesh.uvs.push_back(uv_of(point));
  }
  for (int k = 0; k < mesh.half_edges(); k += 3) {
    garment.mesh.triangles.push_back({first + mesh.origin(k), first + mesh.origin(k + 1), first + mesh.origin(k + 2)});
    garment.panel.push_back(static_cast<int>(garment.panel_names.size()));
  }
  garment.panel_names.push_back(panel.name);
  garment.panel_labels.push_back(panel.label);
}

void add_borders(Garment& garment, const Pattern& pattern, const CuttingPlan& plan,
                 const std::vector<int>& rim_vertices) {
  std::vector<std::string> labels;
  for (const Panel& panel : pattern.panels) {
    for (const PanelEdge& edge : panel.edges) labels.push_back(edge.label);
  }
  for (std::size_t index = 0; index < plan.edges.size(); ++index) {
    const PlannedEdge& edge = plan.edges[index];
    std::vector<int> vertices = edge.vertices;
    for (int& vertex : vertices) vertex = rim_vertices[vertex];
    const std::string& label = labels[index].empty() && edge.partner >= 0 ? labels[edge.partner] : labels[index];
    if (!label.empty()) garment.labels.push_back({label, vertices});
    if (edge.segments > 0) garment.borders.push_back({edge.panel, edge.from, edge.to, vertices});
  }
}

}  // namespace

Garment cut(const Pattern& pattern, double spacing) {
  if (spacing <= 0 || !std::isfinite(spacing)) {
    throw Error(fmt::format("{}: the mesh spacing is {:g}; give a positive length in metres, such as 0.01",
                            pattern.file.string(), spacing));
  }
  const CuttingPlan plan = plan_cutting(pattern, spacing);
  std::vector<Triangulation> meshes = mesh_panels(pattern, plan, spacing);
  split_clashing_edges(pattern, plan, meshes);

  Garment garment;
  std::vector<int> rim_vertices;
  for (std::size_t i = 0; i < meshes.size(); ++i) add_panel(garment, pattern.panels[i], meshes[i], rim_vertices);
  garment.mesh.uv_triangles = garment.mesh.triangles;
  add_borders(garment, pattern, plan, rim_vertices);
  for (std::vector<std::array<int, 2>> pairs : plan.pairs) {
    for (auto& pair : pairs) pair = {rim_vertices[pair[0]], rim_vertices[pair[1]]};
    garment.seams.push_back({static_cast<int>(garment.seams.size()), std::move(pairs)});
  }
  garment.flat_seams = garment.seams;
  garment.outlines = plan.outlines;
  garment.ease_depth = kEaseDepth * spacing;
  ease(garment);
  return garment;
}

}  // namespace sateen

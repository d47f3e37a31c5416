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

[[noreturn]] void reject_panel(const Pattern& pattern, std::size_t panel, std::string_view problem) {
  const Panel& own = pattern.panels[panel];
  throw Error(fmt::format("{}: {}{} {}", pattern.file.string(), own.chart ? "" : "pattern.panels.", own.name, problem));
}

bool add_lines(Triangulation& mesh, const CuttingPlan& plan, std::size_t panel) {
  if (!std::ranges::all_of(plan.pins[panel], [&](Flat point) { return mesh.pin(point); })) return false;
  const int first = plan.first_vertex[panel];
  for (int line = plan.first_line[panel]; line < plan.first_line[panel + 1]; ++line) {
    const std::vector<int>& vertices = plan.edges[line].vertices;
    for (std::size_t i = 1; i < vertices.size(); ++i) {
      if (!mesh.add_line(vertices[i - 1] - first, vertices[i] - first)) return false;
    }
  }
  mesh.flip_all();
  return true;
}

std::vector<Triangulation> mesh_panels(const Pattern& pattern, const CuttingPlan& plan, double spacing) {
  std::vector<Triangulation> meshes;
  for (std::size_t panel = 0; panel < plan.rims.size(); ++panel) {
    std::optional<Triangulation> mesh = Triangulation::of_polygon(plan.rims[panel]);
    if (!mesh) reject_panel(pattern, panel, "has no area or crosses itself; redraw it as a simple loop");
    if (!add_lines(*mesh, plan, panel)) {
      reject_panel(pattern, panel,
                   "has a line or a button too near its outline or another line; move it, or use a finer resolution");
    }
    fill(*mesh, spacing);
    meshes.push_back(std::move(*mesh));
  }
  return meshes;
}

// For each panel, the middles of the inner edges that sewing would shrink to a point, or lay on another edge or on the
// panel beneath.
std::vector<std::vector<Flat>> clashing_edges(const Pattern& pattern, const std::vector<Triangulation>& meshes,
                                              const CuttingPlan& plan) {
  std::size_t vertices = plan.first_vertex.back();
  std::vector<int> first_inner;
  for (const Triangulation& mesh : meshes) {
    first_inner.push_back(static_cast<int>(vertices) - mesh.fixed());
    vertices += mesh.points().size() - mesh.fixed();
  }
  Welds welds(vertices);
  std::vector<bool> is_sewn(vertices);
  for (const auto& pairs : plan.pairs) {
    for (const auto& [a, b] : pairs) {
      welds.join(a, b);
      is_sewn[a] = is_sewn[b] = true;
    }
  }
  std::map<std::array<int, 2>, std::vector<std::pair<int, int>>> landing_on;
  for (int panel = 0; std::cmp_less(panel, meshes.size()); ++panel) {
    const Triangulation& mesh = meshes[panel];
    const auto index = [&](int v) { return v + (v < mesh.fixed() ? plan.first_vertex[panel] : first_inner[panel]); };
    for (int edge = 0; edge < mesh.half_edges(); ++edge) {
      const int a = mesh.origin(edge);
      const int b = mesh.origin(Triangulation::next(edge));
      if (mesh.twin(edge) > edge || std::min(a, b) >= mesh.fixed()) continue;
      landing_on[welds.edge(index(a), index(b))].emplace_back(panel, edge);
    }
  }
  std::vector<std::vector<Flat>> middles(meshes.size());
  for (const auto& [ends, edges] : landing_on) {
    const bool lies_flat = pattern.panels[edges[0].first].is_applied && is_sewn[ends[0]] && is_sewn[ends[1]];
    if (edges.size() == 1 && ends[0] != ends[1] && !lies_flat) continue;
    for (const auto& [panel, edge] : edges) {
      const Triangulation& mesh = meshes[panel];
      if (!mesh.is_fixed(edge)) middles[panel].push_back(between(mesh.start(edge), mesh.start(mesh.twin(edge)), 0.5));
    }
  }
  return middles;
}

// Smoothing may flip a clash back in, so the later rounds do without it.
void split_clashing_edges(const Pattern& pattern, const CuttingPlan& plan, std::vector<Triangulation>& meshes) {
  for (int round = 0;; ++round) {
    const std::vector<std::vector<Flat>> middles = clashing_edges(pattern, meshes, plan);
    if (std::ranges::all_of(middles, &std::vector<Flat>::empty)) return;
    for (std::size_t panel = 0; panel < meshes.size(); ++panel) {
      if (middles[panel].empty()) continue;
      if (round == kMaxSplits) reject_panel(pattern, panel, "is too narrow between its seams to mesh; widen it");
      for (const Flat middle : middles[panel]) meshes[panel].insert(middle);
      if (round < kSmoothedSplits) smooth(meshes[panel]);
    }
  }
}

// Appends to `fixed_vertices` the index in the garment of each vertex of the rim, and each pin.
void add_panel(Garment& garment, const Panel& panel, const Triangulation& mesh, std::vector<int>& fixed_vertices) {
  const int first = static_cast<int>(garment.mesh.points.size());
  for (int i = 0; i < mesh.fixed(); ++i) fixed_vertices.push_back(first + i);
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

void add_edges(Garment& garment, const Pattern& pattern, const CuttingPlan& plan,
               const std::vector<int>& fixed_vertices) {
  std::vector<const PanelEdge*> drawn;
  for (const auto list : {&Panel::edges, &Panel::lines}) {
    for (const Panel& panel : pattern.panels) {
      for (const PanelEdge& edge : panel.*list) drawn.push_back(&edge);
    }
  }
  for (int index = 0; index < std::ssize(plan.edges); ++index) {
    const PlannedEdge& edge = plan.edges[index];
    std::vector<int> vertices = edge.vertices;
    for (int& vertex : vertices) vertex = fixed_vertices[vertex];
    std::string label = drawn[index]->label;
    for (const int partner : edge.partners) {
      if (label.empty()) label = drawn[partner]->label;
    }
    if (!label.empty()) garment.labels.push_back({label, vertices});
    if (drawn[index]->finish != Finish{})
      garment.finishes.push_back({drawn[index]->finish, edge.panel, edge.to - edge.from, vertices});
    if (edge.segments > 0 && index < plan.first_edge.back())
      garment.borders.push_back({edge.panel, edge.from, edge.to, vertices});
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
  std::vector<int> fixed_vertices;
  for (std::size_t i = 0; i < meshes.size(); ++i) add_panel(garment, pattern.panels[i], meshes[i], fixed_vertices);
  garment.mesh.uv_triangles = garment.mesh.triangles;
  add_edges(garment, pattern, plan, fixed_vertices);
  for (std::vector<std::array<int, 2>> pairs : plan.pairs) {
    for (auto& pair : pairs) pair = {fixed_vertices[pair[0]], fixed_vertices[pair[1]]};
    garment.seams.push_back({static_cast<int>(garment.seams.size()), std::move(pairs)});
  }
  garment.flat_seams = garment.seams;
  garment.outlines = plan.outlines;
  garment.ease_depth = kEaseDepth * spacing;
  ease(garment);
  return garment;
}

}  // namespace sateen

#include "host/garment/drape/finishes.h"

#include <algorithm>
#include <numbers>

namespace sateen {
namespace {

// All of these are estimates.
constexpr double kCreaseWidth = 0.002;        // m: a pressed fold gives as a strip of the fabric this wide does
constexpr double kFusedBending = 15;          // times the fabric's, and at least the next
constexpr double kLeastFusedBending = 5e-5;   // N m
constexpr double kInterfacingWeight = 0.05;   // kg/m^2
constexpr double kInterfacingStretch = 1500;  // N/m, in shear too: its fibres are bonded

constexpr int kButtonSides = 8;
constexpr double kButtonLift = 0.0015;  // m, of its rim over the cloth
constexpr Fabric kButton{
    .density = 1.5, .stretch = {3000, 3000}, .shear = 1500, .bending = {2e-5, 2e-5}, .thickness = 0.001};

NamedFabric fused(NamedFabric named) {
  Fabric& fabric = named.fabric;
  named.name += "_fused";
  fabric.density += kInterfacingWeight;
  fabric.curves = {};
  fabric.shear += kInterfacingStretch / 2;
  for (double& stretch : fabric.stretch) stretch += kInterfacingStretch;
  for (double& bending : fabric.bending) bending = std::max(kFusedBending * bending, kLeastFusedBending);
  return named;
}

NamedFabric fabric_of(const Cloth& cloth, const std::string& panel) {
  const auto own = cloth.panels.find(panel);
  return own == cloth.panels.end() ? NamedFabric{cloth.fabric_name, cloth.fabric} : own->second;
}

void add_finish(Cloth& cloth, const FinishedEdge& edge, const Fabric& fabric) {
  std::vector<std::array<int, 2>> edges;
  for (std::size_t i = 1; i < edge.vertices.size(); ++i) edges.push_back({edge.vertices[i - 1], edge.vertices[i]});
  if (edges.empty()) return;
  const Finish& finish = edge.finish;
  const double bending = std::sqrt(fabric.bending[0] * fabric.bending[1]);
  if (finish.angle) cloth.folds.push_back({edges, *finish.angle, bending / kCreaseWidth});
  if (finish.stiffening > 0) cloth.stiffeners.push_back({edges, bending * finish.stiffening});
  if (finish.elastic_stiffness == 0) return;
  const double length = finish.elastic_length * edge.length / static_cast<double>(edges.size());
  cloth.links.push_back({edges, finish.elastic_stiffness / length, 0, length});
}

// Where a button sits. Its thread draws the cloth in, so that may rise all round.
struct Seat {
  Vec3d normal{};
  double slope = 0;
};

Seat seat_at(const Garment& garment, int panel, int vertex) {
  const std::vector<Vec3d>& points = garment.mesh.points;
  Seat seat;
  std::vector<int> neighbours;
  for (std::size_t t = 0; t < garment.panel.size(); ++t) {
    const auto [a, b, c] = garment.mesh.triangles[t];
    if (garment.panel[t] != panel || std::ranges::count(garment.mesh.triangles[t], vertex) == 0) continue;
    seat.normal += cross(points[b] - points[a], points[c] - points[a]);
    neighbours.insert(neighbours.end(), {a, b, c});
  }
  seat.normal = normalized(seat.normal);
  for (const int other : neighbours) {
    const double sine = std::min(dot(normalized(points[other] - points[vertex]), seat.normal), 0.8);
    seat.slope = std::max(seat.slope, sine / std::sqrt(1 - std::min(sine * sine, 0.64)));
  }
  return seat;
}

// A shallow cone with its tip on the thread. `flat` is its centre among the UVs.
void add_button(Garment& garment, const FinishedEdge& button, Flat flat) {
  Mesh& mesh = garment.mesh;
  const int thread = button.vertices.front();
  const auto [normal, slope] = seat_at(garment, button.panel, thread);
  const double lift = kButtonLift + slope * button.finish.button / 2;
  const Vec3d across = normalized(cross(normal, std::abs(normal.y) < 0.9 ? Vec3d{0, -1, 0} : Vec3d{1, 0, 0}));
  const int first = static_cast<int>(mesh.points.size());
  const auto add_flat_fan = [&](std::vector<Uv>& uvs, std::vector<Triangle>& triangles) {
    const int centre = static_cast<int>(uvs.size());
    uvs.push_back(uv_of(flat));
    for (int k = 0; k < kButtonSides; ++k) {
      uvs.push_back(uv_of(flat + turned({button.finish.button / 2, 0}, 2 * std::numbers::pi * k / kButtonSides)));
      triangles.push_back({centre, centre + 1 + k, centre + 1 + (k + 1) % kButtonSides});
    }
  };
  add_flat_fan(mesh.uvs, mesh.uv_triangles);
  add_flat_fan(garment.eased_uvs, garment.eased_triangles);
  for (int k = 0; k < kButtonSides; ++k) {
    const Flat arm = turned({button.finish.button / 2, 0}, 2 * std::numbers::pi * k / kButtonSides);
    mesh.points.push_back(mesh.points[thread] + arm.x * across + arm.y * cross(normal, across) + lift * normal);
    mesh.triangles.push_back({thread, first + k, first + (k + 1) % kButtonSides});
    garment.panel.push_back(static_cast<int>(garment.panel_names.size()));
  }
}

}  // namespace

bool has_buttons(const Pattern& pattern) {
  return std::ranges::any_of(pattern.panels, [](const Panel& panel) {
    return std::ranges::any_of(panel.lines, [](const PanelEdge& line) { return line.finish.button > 0; });
  });
}

void add_finishes(Cloth& cloth, const Garment& garment, const Pattern& pattern) {
  for (const Panel& panel : pattern.panels) {
    if (panel.is_fused) cloth.panels[panel.name] = fused(fabric_of(cloth, panel.name));
  }
  for (const FinishedEdge& edge : garment.finishes)
    add_finish(cloth, edge, fabric_of(cloth, garment.panel_names[edge.panel]).fabric);
  if (garment.panel_names.size() > pattern.panels.size()) cloth.panels.try_emplace(kButtonsPanel, "button", kButton);
}

void add_buttons(Garment& garment, std::vector<Vec3d>& box_points) {
  double along = 0;
  for (const FinishedEdge& edge : garment.finishes) {
    if (edge.finish.button == 0) continue;
    add_button(garment, edge, {along + edge.finish.button / 2, 0});
    along += 1.2 * edge.finish.button;
    for (std::size_t vertex = box_points.size(); vertex < garment.mesh.points.size(); ++vertex) {
      box_points.push_back(box_points[edge.vertices.front()] + garment.mesh.points[vertex] -
                           garment.mesh.points[edge.vertices.front()]);
    }
  }
  if (along == 0) return;
  garment.panel_names.emplace_back(kButtonsPanel);
  garment.panel_labels.emplace_back();
}

}  // namespace sateen

#include "host/garment/drape/arrange.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/geometry/crossings.h"

namespace sateen {
namespace {

using Interval = std::array<double, 2>;

// The older templates have their origin in the trunk of a body, this share of its height above the feet.
constexpr double kOriginInTrunk = 0.675;

std::optional<double> level_of(const Garment& garment, std::string_view label) {
  std::optional<double> level;
  for (const LabelledEdge& edge : garment.labels) {
    if (edge.label == label) level = std::max(level.value_or(-kUnlimited), mean_of(garment.mesh, edge.vertices).y);
  }
  return level;
}

double top_of(const Garment& garment) { return std::ranges::max(garment.mesh.points, {}, &Vec3d::y).y; }

// The figure's shoulders over the top of the armholes; or its waist over that of a skirt or trousers.
std::optional<double> misfit_of(const Garment& garment, const Figure& figure) {
  double top = -kUnlimited;
  for (const LabelledEdge& edge : garment.labels) {
    if (!edge.label.ends_with("_armhole")) continue;
    for (const int vertex : edge.vertices) top = std::max(top, garment.mesh.points[vertex].y);
  }
  if (top > -kUnlimited) return figure.shoulder - top;
  const std::optional<double> waist = level_of(garment, "lower_interface");
  if (!waist || top_of(garment) > *waist + 0.1 * figure.height) return std::nullopt;
  return figure.waist - *waist;
}

// A flat panel, with a grid of the cells that it covers.
class Footprint {
 public:
  Footprint(const Mesh& panel, const Vec3d& normal, double gap)
      : origin_(panel.points[0]),
        normal_(normal),
        across_(normalized(panel.points[panel.triangles[0][1]] - panel.points[panel.triangles[0][0]])),
        gap_(gap) {
    for (const Vec3d& point : panel.points) {
      low_ = min(low_, local(point));
      high_ = max(high_, local(point));
    }
    cell_ = std::max(0.005, std::max(high_.x - low_.x, high_.y - low_.y) / 400);
    columns_ = static_cast<int>((high_.x - low_.x) / cell_) + 1;
    covered_.resize(static_cast<std::size_t>(columns_) * (static_cast<int>((high_.y - low_.y) / cell_) + 1));
    for (const Triangle& triangle : panel.triangles) {
      for_each_cell(corners_of(panel, triangle), 0, [&](int cell) { covered_[cell] = true; });
    }
  }

  // Adds the shifts along the normal at which the panel would be too near a mesh.
  void add_blocks(const Mesh& mesh, std::vector<Interval>& blocks) const {
    for (const Triangle& triangle : mesh.triangles) {
      const auto [low, high] = corners_of(mesh, triangle);
      bool over = false;
      if (high.z > -gap_) for_each_cell({low, high}, gap_, [&](int cell) { over = over || covered_[cell]; });
      if (over) blocks.push_back({low.z - gap_, high.z + gap_});
    }
  }

 private:
  using Corners = std::array<Vec3d, 2>;

  [[nodiscard]] Vec3d local(const Vec3d& point) const {
    return {dot(point - origin_, across_), dot(point - origin_, cross(normal_, across_)),
            dot(point - origin_, normal_)};
  }

  [[nodiscard]] Corners corners_of(const Mesh& mesh, const Triangle& triangle) const {
    const Vec3d a = local(mesh.points[triangle[0]]);
    const Vec3d b = local(mesh.points[triangle[1]]);
    const Vec3d c = local(mesh.points[triangle[2]]);
    return {min(a, min(b, c)), max(a, max(b, c))};
  }

  template <class Visit>
  void for_each_cell(const Corners& box, double skin, const Visit& visit) const {
    const Vec3d from = max(box[0] - Vec3d{skin, skin, 0}, low_) - low_;
    const Vec3d to = min(box[1] + Vec3d{skin, skin, 0}, high_) - low_;
    if (from.x > to.x || from.y > to.y) return;
    for (auto row = static_cast<int>(from.y / cell_); row <= static_cast<int>(to.y / cell_); ++row) {
      for (auto column = static_cast<int>(from.x / cell_); column <= static_cast<int>(to.x / cell_); ++column) {
        visit(row * columns_ + column);
      }
    }
  }

  Vec3d origin_, normal_, across_;
  Vec3d low_{}, high_{};
  double gap_;
  double cell_ = 0;
  int columns_ = 0;
  std::vector<bool> covered_;
};

Mesh panel_mesh(const Garment& garment, int panel, std::span<const int> vertices) {
  Mesh mesh;
  for (const int vertex : vertices) mesh.points.push_back(garment.mesh.points[vertex]);
  for (std::size_t index = 0; index < garment.panel.size(); ++index) {
    const auto [a, b, c] = garment.mesh.triangles[index];
    if (garment.panel[index] == panel) mesh.triangles.push_back({a - vertices[0], b - vertices[0], c - vertices[0]});
  }
  return mesh;
}

Vec3d normal_of(const Mesh& panel) {
  const auto [a, b, c] = panel.triangles[0];
  return normalized(cross(panel.points[b] - panel.points[a], panel.points[c] - panel.points[a]));
}

// Away from the figure's axis. Winding says it too, but not in older files.
Vec3d outward_normal(const Mesh& panel, const Figure& figure) {
  const Vec3d normal = normal_of(panel);
  const Vec3d out = panel.points[0] - Vec3d{figure.feet.x, panel.points[0].y, figure.feet.z};
  return dot(normal, out) < -0.03 && std::abs(normal.y) < 0.5 ? -normal : normal;
}

double first_free(const std::vector<Interval>& sorted_blocks, double shift) {
  for (const auto& [from, to] : sorted_blocks) {
    if (from < shift) shift = std::max(shift, to);
  }
  return shift;
}

void move(Mesh& mesh, const Vec3d& way) {
  for (Vec3d& point : mesh.points) point += way;
}

// Panels that stand at an angle to this one block only where they cross it, or their neighbours would never be clear.
void clear_panel(Mesh& panel, std::span<const MeshSource> obstacles, const std::vector<Mesh>& placed,
                 const Figure& figure, double gap) {
  const Vec3d normal = outward_normal(panel, figure);
  const Footprint footprint(panel, normal, gap);
  std::vector<Interval> blocks;
  for (const MeshSource& obstacle : obstacles) footprint.add_blocks(*obstacle.mesh, blocks);
  for (const Mesh& other : placed) {
    if (std::abs(dot(normal_of(other), normal)) > 0.999) footprint.add_blocks(other, blocks);
  }
  std::ranges::sort(blocks);
  double shift = 0;
  for (double wanted = 0;; wanted = shift + 2 * gap) {
    const double next = first_free(blocks, wanted);
    move(panel, (next - shift) * normal);
    shift = next;
    if (std::ranges::none_of(placed, [&](const Mesh& other) { return count_crossings(panel, other) > 0; })) return;
  }
}

}  // namespace

std::vector<int> panel_of_vertices(const Garment& garment) {
  std::vector<int> panel_of(garment.mesh.points.size());
  for (std::size_t index = 0; index < garment.panel.size(); ++index) {
    for (const int corner : garment.mesh.triangles[index]) panel_of[corner] = garment.panel[index];
  }
  return panel_of;
}

std::vector<std::vector<int>> panel_vertices(const Garment& garment) {
  const std::vector<int> panel_of = panel_of_vertices(garment);
  std::vector<std::vector<int>> vertices(garment.panel_names.size());
  for (int vertex = 0; vertex < std::ssize(panel_of); ++vertex) vertices[panel_of[vertex]].push_back(vertex);
  return vertices;
}

Vec3d mean_of(const Mesh& mesh, std::span<const int> vertices) {
  Vec3d sum{};
  for (const int vertex : vertices) sum += mesh.points[vertex];
  return (1.0 / static_cast<double>(vertices.size())) * sum;
}

bool is_sleeve(const Garment& garment, int panel) {
  const std::string& label = garment.panel_labels[panel];
  return label.empty() ? garment.panel_names[panel].find("sleeve") != std::string::npos : label == "arm";
}

Vec3d shift_to_suit(const Garment& garment, const Figure& figure) {
  // A pattern's own frame has the feet at its origin, to within a hand's width.
  const auto beyond = [](double way, double slack) { return std::abs(way) > slack ? way : 0; };
  Vec3d shift{beyond(figure.feet.x, 0.01), figure.feet.y, beyond(figure.feet.z, 0.05 * figure.height)};
  if (garment.labels.empty() && top_of(garment) < 0.5 * figure.height) shift.y += kOriginInTrunk * figure.height;
  const double misfit = misfit_of(garment, figure).value_or(shift.y) - shift.y;
  shift.y = beyond(shift.y, 0.01) + beyond(misfit, 0.07 * figure.height);
  return shift;
}

Mesh stacked_panels(const Garment& garment, std::span<const int> panels, double gap) {
  const std::vector<std::vector<int>> vertices = panel_vertices(garment);
  Mesh stack;
  for (const int panel : panels) {
    Mesh mesh = panel_mesh(garment, panel, vertices[panel]);
    move(mesh, {0, 0, -std::ranges::min(mesh.points, {}, &Vec3d::z).z});
    Mesh shadow = mesh;
    for (Vec3d& point : shadow.points) point.z = 0;
    std::vector<Interval> blocks{{0, 0}};
    Footprint(shadow, {0, 0, 1}, gap).add_blocks(stack, blocks);
    move(mesh, {0, 0, std::ranges::max(blocks, {}, [](const Interval& block) { return block[1]; })[1]});
    const int first = static_cast<int>(stack.points.size());
    for (const auto& [a, b, c] : mesh.triangles) stack.triangles.push_back({first + a, first + b, first + c});
    stack.points.insert(stack.points.end(), mesh.points.begin(), mesh.points.end());
  }
  return stack;
}

void clear_panels(Garment& garment, std::span<const MeshSource> obstacles, const Figure& figure, double gap) {
  const std::vector<std::vector<int>> vertices = panel_vertices(garment);
  std::vector<int> order(vertices.size());
  std::iota(order.begin(), order.end(), 0);
  // The small ones give way.
  std::ranges::stable_sort(order, std::greater{}, [&](int panel) { return vertices[panel].size(); });
  std::vector<Mesh> placed;
  for (const int panel : order) {
    Mesh mesh = panel_mesh(garment, panel, vertices[panel]);
    clear_panel(mesh, obstacles, placed, figure, gap);
    std::ranges::copy(mesh.points, garment.mesh.points.begin() + vertices[panel][0]);
    placed.push_back(std::move(mesh));
  }
}

}  // namespace sateen

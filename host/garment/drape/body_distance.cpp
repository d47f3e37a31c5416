#include "host/garment/drape/body_distance.h"

#include <algorithm>

#include "host/geometry/topology.h"
#include "kernels/geometry/closest.h"

namespace sateen {

BodyDistance::BodyDistance(const Mesh& body) : body_(body), tree_(body) {}

// The box shrinks to the nearest face so far, as the search goes on.
BodyDistance::Nearest BodyDistance::within(const Vec3d& point, double reach) const {
  Nearest best;
  Boxd box = grown(box_around(point), reach);
  tree_.search([&](const Boxd& other) { return meet(box, other); },
               [&](int index) {
                 const auto corner = [&](int k) {
                   return vec_cast<float>(body_.points[body_.triangles[index][k]] - point);
                 };
                 const Closest near = point_to_triangle({}, {corner(0), corner(1), corner(2), 3});
                 if (near.distance < best.distance) best = {near.distance, vec_cast<double>(near.normal)};
                 box = grown(box_around(point), std::min(best.distance, reach));
               });
  return best;
}

BodyDistance::Nearest BodyDistance::nearest(const Vec3d& point) const {
  constexpr int kWidenings = 45;  // to some 800 km
  double reach = 0.01;
  for (int widening = 0; widening < kWidenings; ++widening, reach *= 1.5) {
    if (const Nearest found = within(point, reach); found.distance <= reach) return found;
  }
  return {};
}

std::vector<int> BodyDistance::fallen(const Mesh& garment, double level, double reach) const {
  const Lists pieces = pieces_of(neighbours_of(static_cast<int>(garment.points.size()), garment.triangles));
  std::vector<int> vertices;
  for (int piece = 0; piece < pieces.size(); ++piece) {
    const auto lies_on = [&](int vertex) {
      return garment.points[vertex].y > level && within(garment.points[vertex], reach).distance < reach;
    };
    if (std::ranges::none_of(pieces[piece], lies_on)) std::ranges::copy(pieces[piece], std::back_inserter(vertices));
  }
  return vertices;
}

}  // namespace sateen

#include "host/results/fit/loads.h"

#include <algorithm>
#include <map>

#include "host/results/fit/vertex_mean.h"
#include "host/scene/membrane.h"
#include "kernels/data/tuning.h"
#include "kernels/terms/distance/law.h"
#include "kernels/terms/shell/bend.h"
#include "kernels/terms/shell/membrane.h"

namespace sateen {
namespace {

constexpr float kKnee = Tuning{}.wrinkle_knee;

// Of one triangle. A frame does not say whether a yarn is being loaded or let go, so it is on its curve of loading.
struct LoadedYarns {
  const Yarns& yarns;
  const Moduli<float>& moduli;  // times the area
  float area;

  static bool departs() { return true; }

  Departure<float> operator()(int way, float strain) const {
    const Knots<float>& kinks = yarns.kinks[way];
    const Yarn<float> yarn{component(Vec3f{moduli.warp, moduli.weft, moduli.shear}, way),
                           yarns.strains[way],
                           {area * kinks.first, area * kinks.second, area * kinks.third, area * kinks.fourth},
                           0};
    return departure_of(way, strain, yarn, 0.F, false, kKnee);
  }
};

struct FabricLaw {
  explicit FabricLaw(const Fabric& fabric)
      : moduli(moduli_of(fabric)), buckling(buckling_of(fabric)), yarns(yarns_of(fabric)) {}

  // Times the area at rest.
  [[nodiscard]] Stress<float> stress(const Tangents<float>& tangents, float area) const {
    const Membrane<float> membrane = membrane_of(moduli, buckling, area, kKnee, true);
    return membrane_stress(tangents, membrane, Damped<float>{}, {}, LoadedYarns{yarns, membrane.moduli, area});
  }

  Moduli<float> moduli;
  Buckling<float> buckling;
  Yarns yarns;
};

// Cauchy's stress times the area now: F S F^T times the area at rest.
Sym3<double> spatial_stress(const Tangents<float>& tangents, const Tangents<float>& pull) {
  return outer(vec_cast<double>(pull.warp), vec_cast<double>(tangents.warp)) +
         outer(vec_cast<double>(pull.weft), vec_cast<double>(tangents.weft));
}

// The tensor lies in the cloth's plane, so its trace and norm give both principal values.
double largest_tension(const Sym3<double>& stress) {
  const double mean = (stress.diagonal.x + stress.diagonal.y + stress.diagonal.z) / 2;
  const double squares = dot(stress.diagonal, stress.diagonal) + 2 * dot(stress.off, stress.off);
  return std::max(mean + std::sqrt(std::max(squares / 2 - mean * mean, 0.0)), 0.0);
}

void add_link_forces(const Surface& cloth, std::span<const Vec3d> points, std::vector<Vec3d>& forces) {
  for (const Link& link : cloth.links) {
    const DistanceLaw law = stretch_law(static_cast<float>(link.length), static_cast<float>(link.stiffness));
    if (is_hard(law)) continue;
    const Vec3d apart = points[link.ends[1]] - points[link.ends[0]];
    const Vec3d pull = tension_of(law, static_cast<float>(norm(apart)), 0, 0) * normalized(apart);
    forces[link.ends[0]] += pull;
    forces[link.ends[1]] -= pull;
  }
}

}  // namespace

ClothLoads measure_loads(const Surface& cloth, std::span<const Vec3d> points, const Vec3d& gravity) {
  const std::size_t count = points.size();
  std::map<const Fabric*, FabricLaw> laws;
  VertexMean warp(count);
  VertexMean weft(count);
  std::vector<Sym3<double>> stresses(count);
  ClothLoads loads{{}, {}, std::vector<float>(count), std::vector<Vec3d>(count), std::vector<double>(count)};
  for (std::size_t index = 0; index < cloth.triangles.size(); ++index) {
    const Triangle& corners = cloth.triangles[index];
    const Fabric* fabric = cloth.triangle_fabric[index];
    const FlatTriangle slopes = slopes_of(cloth.flat[index]);
    const double area = area_of(cloth.flat[index]);
    const Vec3d first = points[corners[1]] - points[corners[0]];
    const Vec3d second = points[corners[2]] - points[corners[0]];
    const Tangents<float> tangents =
        tangents_of(floats<Slopes<float>>(slopes[1].x, slopes[2].x, slopes[1].y, slopes[2].y), vec_cast<float>(first),
                    vec_cast<float>(second));
    const FabricLaw& law = laws.try_emplace(fabric, *fabric).first->second;
    const Tangents<float> pull = traction(tangents, law.stress(tangents, static_cast<float>(area)));
    const Vec3f strain = strain_of(tangents);
    for (int k = 0; k < 3; ++k) {
      const int vertex = corners[k];
      warp.add(vertex, area * strain.x, area);
      weft.add(vertex, area * strain.y, area);
      stresses[vertex] = stresses[vertex] + (1.0 / 3) * spatial_stress(tangents, pull);
      loads.area[vertex] += norm(cross(first, second)) / 6;
      loads.force[vertex] -= slopes[k].x * vec_cast<double>(pull.warp) + slopes[k].y * vec_cast<double>(pull.weft);
    }
  }
  add_link_forces(cloth, points, loads.force);
  for (int vertex = 0; vertex < cloth.size(); ++vertex) {
    loads.force[vertex] += cloth.mass[vertex] * gravity;
    if (loads.area[vertex] > 0)
      loads.tension[vertex] = static_cast<float>(largest_tension(stresses[vertex]) / loads.area[vertex]);
  }
  loads.warp_strain = warp.means();
  loads.weft_strain = weft.means();
  return loads;
}

}  // namespace sateen

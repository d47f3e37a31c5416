#include "host/garment/drape/stand_in.h"

#include <meshoptimizer.h>

namespace sateen {

MeshSource stand_in_for(const Mesh& mesh, double error) {
  std::vector<Vec3f> points;
  points.reserve(mesh.points.size());
  for (const Vec3d& point : mesh.points) points.push_back(vec_cast<float>(point));
  std::vector<unsigned> corners;
  for (const Triangle& triangle : mesh.triangles) corners.insert(corners.end(), triangle.begin(), triangle.end());

  // Doubled vertices would count as borders, which are kept.
  std::vector<unsigned> welded(corners.size());
  meshopt_generateShadowIndexBuffer(welded.data(), corners.data(), corners.size(), points.data(), points.size(),
                                    sizeof(Vec3f), sizeof(Vec3f));
  const float size = meshopt_simplifyScale(&points[0].x, points.size(), sizeof(Vec3f));
  corners.resize(meshopt_simplify(corners.data(), welded.data(), welded.size(), &points[0].x, points.size(),
                                  sizeof(Vec3f), 0, static_cast<float>(error) / size, 0, nullptr));

  Mesh result{mesh.points, {}, {}, {}};
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    result.triangles.push_back(
        {static_cast<int>(corners[i]), static_cast<int>(corners[i + 1]), static_cast<int>(corners[i + 2])});
  }
  return {{}, std::make_shared<Mesh>(std::move(result))};
}

}  // namespace sateen

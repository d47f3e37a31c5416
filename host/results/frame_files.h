// The files that every result has, whichever command made it.
#pragma once

#include "host/formats/npy.h"
#include "host/results/instant.h"
#include "host/scene/description.h"

namespace sateen {

// A whole array at once. An empty `row_shape` gives one axis.
template <class T>
void write_array(const std::filesystem::path& path, const std::vector<T>& values, const NpyShape& row_shape = {}) {
  std::size_t rows = values.size();
  for (const std::size_t size : row_shape) rows /= size;
  NpyWriter<T> writer(path, row_shape);
  writer.append(values, rows);
  writer.close();
}

// x, y, z of each point.
std::vector<float> coordinates_of(std::span<const Vec3d> points);

// A row of colliders.npy. Free bodies need the engine's colliders.
std::vector<float> poses_at(const SceneDescription& scene, double time,
                            const std::vector<ColliderState>& simulated = {});
// The poses that such a row holds.
std::vector<Pose> poses_in(std::span<const float> row);

// Writes final.npy, triangles.npy and final.obj.
void write_last_frame(const std::filesystem::path& folder, const Mesh& cloth);

// Writes segments.npy and radii.npy, if the scene has strands, joins, loose particles or spheres.
void write_strands(const std::filesystem::path& folder, const SceneDescription& scene);

}  // namespace sateen

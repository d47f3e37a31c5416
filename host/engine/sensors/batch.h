// The tables of some worlds that are observed together.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "host/engine/sensors/looks.h"
#include "host/engine/sensors/mesh_store.h"
#include "host/engine/sensors/scratch.h"
#include "host/engine/sensors/snapshot.h"
#include "kernels/sensors/records.h"

namespace sateen::sensing {

// A world's cloths and then its colliders, not yet placed or coloured.
std::vector<Object> objects_of(const SceneDescription& scene, MeshStore& meshes);

class Batch {
 public:
  // Forgets the worlds, and keeps the memory.
  void clear();
  // `objects` are the world's cloths, and may go on to its colliders.
  void add(const Snapshot::World& world, std::span<const Object> objects, const Looks& looks, const Pose& camera,
           const Intrinsics& lens);

  [[nodiscard]] int worlds() const { return static_cast<int>(viewpoints_.size()); }
  [[nodiscard]] int vertices() const { return first_vertex_.back(); }
  [[nodiscard]] int facets() const { return first_facet_.back(); }

  // The view holds the tables and room for the vertices. It lasts until the next upload.
  SensorView upload(Executor& executor);

 private:
  void add_object(Object object);
  void add_collider(Object object, const Collider& collider, const Pose& pose, double time);

  std::vector<Viewpoint> viewpoints_;
  std::vector<Object> objects_;
  std::vector<int> first_vertex_{0};
  std::vector<int> first_facet_{0};
  std::vector<Plane> planes_;

  // Worlds of one scene at one time share the points of a deforming collider.
  std::vector<float> deformed_;
  std::map<std::pair<const Collider*, double>, std::size_t> deformed_at_;
  std::vector<std::pair<std::size_t, std::size_t>> deformers_;  // an object, and where its points start

  struct {
    Scratch<Viewpoint> viewpoints;
    Scratch<Object> objects;
    Scratch<int> first_vertex, first_facet;
    Scratch<Plane> planes;
    Scratch<float> deformed;
    Scratch<SeenVertex> vertices;
  } device_;
};

}  // namespace sateen::sensing

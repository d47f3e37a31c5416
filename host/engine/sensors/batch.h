// The tables of some worlds that are observed together.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "host/engine/sensors/objects.h"
#include "host/engine/sensors/scratch.h"
#include "host/engine/sensors/snapshot.h"
#include "kernels/sensors/records.h"

namespace sateen::sensing {

class Batch {
 public:
  struct Contents {
    std::span<const Object> objects;  // the world's cloths, which may go on to its colliders and the visuals
    std::span<const Paint> paints;
    std::span<const Collider> visuals;
    const Looks& looks;
  };

  // Forgets the worlds, and keeps the memory.
  void clear();
  void add(const Snapshot::World& world, const Contents& contents, const Pose& camera, const Intrinsics& lens);
  // Its shadows come from a map that is drawn through the other's cameras.
  void light_by(const Batch& lamps);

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
  std::vector<Paint> paints_;

  // Worlds of one scene at one time share the points of a deforming collider.
  std::vector<float> deformed_;
  std::map<std::pair<const Collider*, double>, std::size_t> deformed_at_;
  std::vector<std::pair<std::size_t, std::size_t>> deformers_;  // an object, and where its points start

  struct {
    Scratch<Viewpoint> viewpoints;
    Scratch<Object> objects;
    Scratch<int> first_vertex, first_facet;
    Scratch<Plane> planes;
    Scratch<Paint> paints;
    Scratch<float> deformed;
    Scratch<SeenVertex> vertices;
  } device_;
};

}  // namespace sateen::sensing

// One world on its way into the model. Each function appends one kind of array.
#pragma once

#include "host/model/layout.h"
#include "host/model/model.h"
#include "host/model/plate.h"
#include "host/model/start.h"

namespace sateen {

struct WorldParts {
  const SceneDescription& scene;
  Surface surface;
  Start start;
  Layout layout;
  std::vector<RestPlate> plates;
  Lists pieces;
  std::vector<double> release;  // s, per vertex: when its pin lets go; 0 without one
  int world;
  int first_slot;

  // The model's index for a vertex of the surface.
  [[nodiscard]] int slot(int vertex) const { return first_slot + layout.slot[vertex]; }
};

template <class Array>
int size_of(const Array& array) {
  return static_cast<int>(array.size());
}

void add_triangles(Model& model, const WorldParts& parts);
void add_wind(Model& model, const WorldParts& parts, int first_triangle);
void add_pieces(Model& model, const WorldParts& parts);
void add_patches(Model& model, const WorldParts& parts);
void add_bindings(Model& model, const WorldParts& parts);
void add_solids(Model& model, const WorldParts& parts);
// After the vertices.
void add_spheres(Model& model, const WorldParts& parts);
void add_fields(Model& model, const WorldParts& parts);
// m; 0 for a vertex that is not nominated.
float radius_as_sphere(const Model& model, int slot);
// After the pieces.
void add_colliders(Model& model, const WorldParts& parts);
// After all else that is per vertex, and after the cloth's faces.
void add_bodies(Model& model, const WorldParts& parts);
// The world's faces are the model's last.
void add_clusters(Model& model, const WorldParts& parts, int first_face);
// Returns the track's index.
int add_track(BindingArrays& bindings, const Motion& motion, const Pose& placed, int world);

}  // namespace sateen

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
  float pair_skin;  // as in Tuning

  // The model's index for a vertex of the surface.
  [[nodiscard]] int slot(int vertex) const { return first_slot + layout.slot[vertex]; }
};

// The terms, in the order of their list and after the vertices. Each has a file in terms/.
#define SATEEN_BUILDER(Type, name, ...) void add_##name(Model& model, const WorldParts& parts);
SATEEN_TERMS(SATEEN_BUILDER, SATEEN_BUILDER)
#undef SATEEN_BUILDER

void add_pieces(Model& model, const WorldParts& parts);
void add_patches(Model& model, const WorldParts& parts);
// After the vertices.
void add_spheres(Model& model, const WorldParts& parts);
// m; 0 for a vertex that is not nominated.
float radius_as_sphere(const Model& model, int slot);
// After the pieces.
void add_colliders(Model& model, const WorldParts& parts);
// After all else that is per vertex.
void add_avatars(Model& model, const WorldParts& parts);
// After the avatars. The world's faces are the model's last.
void add_clusters(Model& model, const WorldParts& parts, int first_face);

// Returns the track's index.
int add_track(Model& model, const Motion& motion, const Pose& placed, int world);
// Makes room for more vertices, with nothing in it.
void add_slots(Model& model, int world, int count);

}  // namespace sateen

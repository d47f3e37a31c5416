// A world's faces, which meet colliders and each other.
#include "host/model/world_parts.h"

namespace sateen {
namespace {

void add_faces(Model& model, const WorldParts& parts) {
  std::vector<Triangle> triangles;
  triangles.reserve(parts.layout.triangles.size());
  for (const int index : parts.layout.triangles) triangles.push_back(parts.surface.triangles[index]);
  std::vector<int> points;
  for (int vertex = 0; vertex < parts.surface.size(); ++vertex) {
    const bool loose = parts.surface.cloth[vertex]->as<LooseParticles>() != nullptr && parts.surface.mass[vertex] > 0;
    if (loose || parts.surface.is_lone(vertex) || radius_as_sphere(model, parts.slot(vertex)) > 0)
      points.push_back(vertex);
  }
  for (Face face : faces_of(parts.surface.size(), triangles, parts.surface.link_ends(LinkRole::kEdge), points)) {
    for (int& corner : face.corners) corner = parts.slot(corner);
    for (int& wing : face.wings) wing = wing < 0 ? -1 : parts.slot(wing);
    model.contact.faces.push_back(face);
  }
}

}  // namespace

void add_contact(Model& model, const WorldParts& parts) {
  if (!parts.scene.colliders.empty()) add_faces(model, parts);
}

// Its clusters are made once the avatars have their faces too.
void add_self(Model& model, const WorldParts& parts) {
  if (parts.scene.colliders.empty() && parts.scene.solver.self_contact == SelfContact::kCertified)
    add_faces(model, parts);
}

void shift_contact(Model& own, const Starts& starts) {
  for (Face& face : own.contact.faces) {
    shift(face.corners, starts.slot);
    shift(face.wings, starts.slot);
    face.world = starts.world;
  }
}

void shift_self(Model& /*own*/, const Starts& /*starts*/) {}

}  // namespace sateen

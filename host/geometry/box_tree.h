// A bounding volume hierarchy over a range of a mesh's triangles, which follows them as they move.
#pragma once

#include <span>
#include <vector>

#include "host/geometry/mesh.h"
#include "kernels/geometry/box.h"

namespace sateen {

Boxd box_around(std::span<const Vec3d> points);
Boxd box_of(const Mesh& mesh, int face);
inline double distance_to(const Boxd& box, const Vec3d& point) {
  return sqrt(squared_distance(box, box_around(point)));
}

class BoxTree {
 public:
  BoxTree() = default;
  explicit BoxTree(const Mesh& mesh) : BoxTree(mesh, 0, static_cast<int>(mesh.triangles.size())) {}
  BoxTree(const Mesh& mesh, int first_face, int end_face);
  void refit(const Mesh& mesh);

  // Calls visit(face) for each face whose box, and every box above it, passes `wanted`.
  template <class Wanted, class Visit>
  void search(const Wanted& wanted, const Visit& visit) const {
    for (std::size_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      const bool enter = wanted(node.box);
      if (enter && node.size == 1) visit(node.face);
      at += enter ? 1 : node.size;
    }
  }

  // A face that is near a point, if not the nearest; -1 if there are none.
  [[nodiscard]] int face_near(const Vec3d& point) const;

 private:
  // The first child follows its parent, and the second follows the first's subtree.
  struct Node {
    Boxd box;
    int face;  // a leaf's
    int size;  // nodes in the subtree
  };

  void add_subtree(std::span<Node> leaves);

  std::vector<Node> nodes_;
};

}  // namespace sateen

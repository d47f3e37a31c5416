#include "host/geometry/box_tree.h"

#include <algorithm>

namespace sateen {
namespace {

double Vec3d::* longest_axis(const Boxd& box) {
  const Vec3d size = box.high - box.low;
  if (size.x >= size.y && size.x >= size.z) return &Vec3d::x;
  return size.y >= size.z ? &Vec3d::y : &Vec3d::z;
}

}  // namespace

Boxd box_around(std::span<const Vec3d> points) {
  Boxd box = empty_box<double>();
  for (const Vec3d& point : points) box = merged(box, box_around(point));
  return box;
}

Boxd box_of(const Mesh& mesh, int face) {
  const auto& [a, b, c] = mesh.triangles[face];
  return {min(mesh.points[a], min(mesh.points[b], mesh.points[c])),
          max(mesh.points[a], max(mesh.points[b], mesh.points[c]))};
}

BoxTree::BoxTree(const Mesh& mesh, int first_face, int end_face) {
  std::vector<Node> leaves;
  for (int face = first_face; face < end_face; ++face) leaves.push_back({box_of(mesh, face), face, 1});
  nodes_.reserve(2 * leaves.size());
  if (!leaves.empty()) add_subtree(leaves);
}

// At the median, so that the depth is logarithmic whatever the input.
void BoxTree::add_subtree(std::span<Node> leaves) {  // NOLINT(misc-no-recursion)
  Boxd box = empty_box<double>();
  for (const Node& leaf : leaves) box = merged(box, leaf.box);
  nodes_.push_back({box, leaves.front().face, 2 * static_cast<int>(leaves.size()) - 1});
  if (leaves.size() == 1) return;
  const auto axis = longest_axis(box);
  const std::size_t half = leaves.size() / 2;
  std::ranges::nth_element(leaves, leaves.begin() + half, {},
                           [&](const Node& leaf) { return leaf.box.low.*axis + leaf.box.high.*axis; });
  add_subtree(leaves.first(half));
  add_subtree(leaves.subspan(half));
}

void BoxTree::refit(const Mesh& mesh) {
  for (std::size_t at = nodes_.size(); at-- > 0;) {
    Node& node = nodes_[at];
    node.box =
        node.size == 1 ? box_of(mesh, node.face) : merged(nodes_[at + 1].box, nodes_[at + 1 + nodes_[at + 1].size].box);
  }
}

int BoxTree::face_near(const Vec3d& point) const {
  if (nodes_.empty()) return -1;
  std::size_t at = 0;
  while (nodes_[at].size > 1) {
    const std::size_t second = at + 1 + nodes_[at + 1].size;
    at = distance_to(nodes_[at + 1].box, point) <= distance_to(nodes_[second].box, point) ? at + 1 : second;
  }
  return nodes_[at].face;
}

}  // namespace sateen

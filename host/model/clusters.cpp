// Groups a world's faces into clusters, by halving them again and again. The halves are the tree that finds cluster
// pairs.
#include <algorithm>
#include <tuple>

#include "host/model/world_parts.h"
#include "kernels/geometry/face.h"

namespace sateen {
namespace {

// A cut leaves stray faces behind. Parts of fewer than this stay with their surroundings.
constexpr int kLeastPart = 8;

struct Member {
  int face;
  Vec3d rest;    // its centre
  Vec3d placed;  // likewise
  int part = 0;  // of the connected parts of its node
  double key = 0;
};

struct Part {
  int size = 0;
  Vec3d centre{};
};

double along_longest_side(const Vec3d& size, const Vec3d& point) {
  if (size.x >= std::max(size.y, size.z)) return point.x;
  return size.y >= size.z ? point.y : point.z;
}

template <class Place>
void set_keys(std::span<Member> members, const Place& place) {
  Vec3d low = place(members[0]);
  Vec3d high = low;
  for (const Member& member : members) {
    low = min(low, place(member));
    high = max(high, place(member));
  }
  for (Member& member : members) member.key = along_longest_side(high - low, place(member));
}

bool goes_before(const Member& a, const Member& b) {
  return std::tie(a.key, a.part, a.face) < std::tie(b.key, b.part, b.face);
}

class TreeBuilder {
 public:
  TreeBuilder(Model& model, const WorldParts& parts)
      : model_(model), parts_(parts), leader_(model.vertices.position.size()), part_of_(leader_.size()) {}

  void add_node(std::span<Member> members) {  // NOLINT(misc-no-recursion): each level about halves the faces
    SelfContactArrays<OnHost>& layers = model_.self;
    const std::size_t node = layers.nodes.size();
    const int first = size_of(layers.clusters);
    layers.nodes.emplace_back();
    std::size_t cut = cut_between_parts(members);
    if (cut == 0 && !add_cluster(members)) cut = cut_across(members);
    if (cut > 0) {
      add_node(members.first(cut));
      add_node(members.subspan(cut));
    }
    layers.nodes[node] = {{first, size_of(layers.clusters) - first}, size_of(layers.nodes)};
  }

  // Bodies get a branch of their own, after the cloth's. Returns the node below which the cloth looks for cluster
  // pairs.
  int add_tree(std::span<Member> cloth, std::span<Member> avatars) {
    SelfContactArrays<OnHost>& layers = model_.self;
    const int root = size_of(layers.nodes);
    const int first = size_of(layers.clusters);
    const bool joined = !avatars.empty() && parts_.scene.solver.self_contact == SelfContact::kCertified;
    if (joined) layers.nodes.emplace_back();
    add_node(cloth);
    model_.worlds.back().searching_clusters = size_of(layers.clusters) - first;
    if (avatars.empty()) return root;
    const int body_root = size_of(layers.nodes);
    add_node(avatars);
    if (!joined) return body_root;
    layers.nodes[root] = {{first, size_of(layers.clusters) - first}, size_of(layers.nodes)};
    return root;
  }

 private:
  [[nodiscard]] int corner(const Member& member, int k) const { return model_.contact.faces[member.face].corners[k]; }

  int leader_of(int slot) {
    while (leader_[slot] != slot) slot = leader_[slot] = leader_[leader_[slot]];
    return slot;
  }

  std::vector<Part> find_parts(std::span<Member> members) {
    for (const Member& member : members) {
      for (int k = 0; k < 3; ++k) {
        leader_[corner(member, k)] = corner(member, k);
        part_of_[corner(member, k)] = -1;
      }
    }
    for (const Member& member : members) {
      for (int k = 1; k < 3; ++k) {
        const int leader = leader_of(corner(member, 0));
        leader_[leader_of(corner(member, k))] = leader;
      }
    }
    std::vector<Part> parts;
    for (Member& member : members) {
      int& part = part_of_[leader_of(corner(member, 0))];
      if (part < 0) {
        part = size_of(parts);
        parts.emplace_back();
      }
      member.part = part;
      ++parts[part].size;
      parts[part].centre += member.placed;
    }
    for (Part& part : parts) part.centre = (1.0 / part.size) * part.centre;
    return parts;
  }

  // Layers that lie on each other now may part later, so they must not share a cluster. Returns 0 for one layer.
  std::size_t cut_between_parts(std::span<Member> members) {
    const std::vector<Part> parts = find_parts(members);
    const auto piece = [&](const Member& member) {
      return model_.vertices.piece[model_.contact.faces[member.face].corners[0]];
    };
    const bool one_piece = std::ranges::all_of(members, [&](const Member& m) { return piece(m) == piece(members[0]); });
    if (one_piece && std::ranges::count_if(parts, [](const Part& part) { return part.size >= kLeastPart; }) < 2)
      return 0;
    set_keys(members, [&](const Member& member) { return parts[member.part].centre; });
    std::ranges::sort(members, goes_before);
    const std::ptrdiff_t half = std::ssize(members) / 2;
    std::ptrdiff_t best = 0;
    for (std::ptrdiff_t cut = 1; cut < std::ssize(members); ++cut) {
      const bool better = best == 0 || std::abs(cut - half) < std::abs(best - half);
      if (better && members[cut].part != members[cut - 1].part) best = cut;
    }
    return best;
  }

  // After a whole number of full clusters, where there are that many faces.
  static std::size_t cut_across(std::span<Member> members) {
    set_keys(members, [](const Member& member) { return member.rest; });
    std::ranges::sort(members, goes_before);
    const std::size_t full = kFaceSlots.count;
    return members.size() > full ? (members.size() + full - 1) / full / 2 * full : members.size() / 2;
  }

  // Returns false if there is no room for it.
  static bool add_element(Cluster& cluster, Range slots, int& count, const Vec3<int>& corners) {
    if (count == slots.count) return false;
    std::uint8_t* place = cluster.elements[slots.first + count++];
    for (const int vertex : {corners.x, corners.y, corners.z}) {
      const auto index = std::find(cluster.points, cluster.points + cluster.point_count, vertex) - cluster.points;
      if (index == kClusterPoints) return false;
      if (index == cluster.point_count) cluster.points[cluster.point_count++] = vertex;
      *place++ = static_cast<std::uint8_t>(index);
    }
    return true;
  }

  bool add_face(Cluster& cluster, int index) const {
    const Face& face = model_.contact.faces[index];
    cluster.faces[cluster.face_count] = index;
    bool fits = add_element(cluster, kFaceSlots, cluster.face_count, corners_of(face, kInside));
    for (int feature = 0; fits && feature < kInside; ++feature) {
      if (!owns(face, feature)) continue;
      fits = feature < kFirstEdge ? add_element(cluster, kCornerSlots, cluster.corner_count, corners_of(face, feature))
                                  : add_element(cluster, kEdgeSlots, cluster.edge_count, corners_of(face, feature));
    }
    return fits;
  }

  // Returns false if the faces do not fit in one.
  bool add_cluster(std::span<const Member> members) {
    Cluster cluster;
    if (size_of(members) > kFaceSlots.count ||
        !std::ranges::all_of(members, [&](const Member& member) { return add_face(cluster, member.face); })) {
      return false;
    }
    for (int k = 0; k < cluster.point_count; ++k) cluster.span += model_.vertices.span[cluster.points[k]];
    cluster.span /= static_cast<float>(cluster.point_count);
    for (const int point : std::span(cluster.points).first(cluster.point_count)) {
      cluster.half_thickness = std::max(
          {cluster.half_thickness, model_.vertices.surface[point].half_thickness, radius_as_sphere(model_, point)});
    }
    model_.self.clusters.push_back(cluster);
    return true;
  }

  Model& model_;
  const WorldParts& parts_;
  std::vector<int> leader_;  // union-find over the world's slots
  std::vector<int> part_of_;
};

Member member_of(const Model& model, const WorldParts& parts, int face) {
  Member member{face, {}, {}};
  for (const int slot : model.contact.faces[face].corners) {
    if (model.vertices.piece[slot] < 0) {
      member.placed += (1.0 / 3) * vec_cast<double>(xyz(model.vertices.position[slot]));
      member.rest = member.placed;
      continue;
    }
    const int vertex = parts.layout.vertex[slot];
    member.rest += (1.0 / 3) * parts.surface.rest_points[vertex];
    member.placed += (1.0 / 3) * parts.surface.points[vertex];
  }
  return member;
}

void add_rest_points(SelfContactArrays<OnHost>& layers, const WorldParts& parts) {
  const Surface& surface = parts.surface;
  layers.rest.resize(parts.layout.vertex.size());
  layers.cloth.resize(layers.rest.size());
  for (int vertex = 0; vertex < surface.size(); ++vertex) {
    layers.rest[parts.slot(vertex)] = {vec_cast<float>(surface.rest_points[vertex]),
                                       static_cast<float>(surface.fabric(vertex).damping)};
    // A loose particle has no rest shape in common with any other.
    const bool loose = surface.cloth[vertex]->as<LooseParticles>() != nullptr || surface.is_lone(vertex);
    const auto cloth = static_cast<int>(surface.cloth[vertex] - parts.scene.cloths.data());
    layers.cloth[parts.slot(vertex)] = loose ? size_of(parts.scene.cloths) + vertex : cloth;
  }
}

}  // namespace

void add_clusters(Model& model, const WorldParts& parts) {
  World& world = model.worlds.back();
  std::vector<Member> cloth;
  std::vector<Member> avatars;
  for (int face = 0; face < size_of(model.contact.faces); ++face) {
    (model.vertices.piece[model.contact.faces[face].corners[0]] < 0 ? avatars : cloth)
        .push_back(member_of(model, parts, face));
  }
  world.first_node = TreeBuilder(model, parts).add_tree(cloth, avatars);
  world.clusters.count = size_of(model.self.clusters);
  add_rest_points(model.self, parts);
  // A body is no part of any cloth.
  model.self.rest.resize(model.vertices.position.size());
  model.self.cloth.resize(model.vertices.position.size(), -1);
}

void shift_clusters(Model& own, const Starts& starts) {
  const SelfContactArrays<OnHost>& before = starts.before.self;
  own.worlds[0].clusters.first = size_of(before.clusters);
  own.worlds[0].first_node += size_of(before.nodes);
  for (Cluster& cluster : own.self.clusters) {
    shift(cluster.points, starts.slot);
    shift(cluster.faces, size_of(starts.before.contact.faces));
    cluster.world = starts.world;
  }
  for (ClusterNode& node : own.self.nodes) {
    node.clusters.first += size_of(before.clusters);
    node.skip += size_of(before.nodes);
  }
}

}  // namespace sateen

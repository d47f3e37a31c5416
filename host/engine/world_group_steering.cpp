// How a group's colliders are moved, and made to hold vertices.
#include <algorithm>

#include "host/engine/transfer.h"
#include "host/engine/world_group.h"

namespace sateen {

ColliderState WorldGroup::collider(int world, int index) const {
  const WorldProgress& progress = members_[world].progress;
  return progress.movers().state(progress.scene(), index, progress.track_time());
}

void WorldGroup::steer(int world, int collider, const Course& course) {
  WorldProgress& progress = members_[world].progress;
  progress.movers().steer(progress.scene(), collider, course, progress.track_time());
}

void WorldGroup::place(int world, int collider, const ColliderState& state) {
  members_[world].progress.movers().place(collider, state);
  members_[world].progress.note_placing();
  hold_anew(world, collider);
}

// A piece with a held vertex counts as pinned.
void WorldGroup::set_holders(int world, std::vector<int> holders) {
  Member& member = members_[world];
  if (std::ranges::all_of(holders, [](int holder) { return holder < 0; })) holders.clear();
  member.progress.movers().set_holders(holders);
  if (holders == member.holders) return;
  member.holders = std::move(holders);
  std::vector<Piece> pieces = member.pieces;
  for (std::size_t vertex = 0; vertex < member.holders.size(); ++vertex) {
    if (member.holders[vertex] >= 0) pieces[member.place.piece_of[vertex]].pinned_until = kUnlimited;
  }
  upload_at(*executor_, memory_.view().pieces.pieces, member.world.pieces.first, pieces);
}

void WorldGroup::hold(int world, std::vector<int> holders, Indices anew) {
  memory_.demand(memory_.view().rigid.grips);
  const View& view = memory_.view();
  const WorldPlace& place = members_[world].place;
  const std::vector<Position<float>> position = downloaded(*executor_, view.vertices.position, place.slots);
  const std::vector<Offset<float>> residue = downloaded(*executor_, view.vertices.residue, place.slots);
  std::vector<Grip> grips = downloaded(*executor_, view.rigid.grips, place.slots);
  for (const int vertex : anew) {
    const int slot = place.slot_of[vertex];
    grips[slot] = {};
    // A vertex that nothing uses has no mass, and stays.
    if (position[slot].mass == 0) holders[vertex] = -1;
    if (holders[vertex] < 0) continue;
    const Pose pose = collider(world, holders[vertex]).pose;
    const Vec3d apart = vec_cast<double>(xyz(position[slot])) + vec_cast<double>(xyz(residue[slot])) - pose.position;
    grips[slot] = {vec_cast<float>(rotated(inverse(pose.rotation), apart)), static_cast<float>(holders[vertex] + 1)};
  }
  upload_at(*executor_, view.rigid.grips, place.slots.first, grips);
  set_holders(world, std::move(holders));
}

// After a jump of a collider, or without one of the cloth, held vertices stay where they are.
void WorldGroup::hold_anew(int world, std::optional<int> collider) {
  const std::vector<int>& holders = members_[world].holders;
  std::vector<int> vertices;
  for (int vertex = 0; vertex < std::ssize(holders); ++vertex) {
    if (holders[vertex] >= 0 && holders[vertex] == collider.value_or(holders[vertex])) vertices.push_back(vertex);
  }
  if (!vertices.empty()) hold(world, holders, vertices);
}

std::vector<Screw> WorldGroup::impulses() const {
  const RigidView& rigid = memory_.view().rigid;
  return downloaded(*executor_, rigid.impulses, {0, rigid.count * (rigid.impulse_parts + 1)});
}

std::vector<std::vector<ContactPoint>> WorldGroup::contact_points() const {
  const View& view = memory_.view();
  std::vector<std::vector<ContactPoint>> points(members_.size());
  if (view.colliders.count == 0) return points;
  const RowView& rows = view.rows[kContactRows];
  const Range used{0, downloaded(*executor_, rows.count, {0, 1}).front()};
  const std::vector<Contact> contacts = downloaded(*executor_, view.contact.contacts, used);
  const std::vector<Int4> vertices = downloaded(*executor_, rows.vertices, used);
  const std::vector<Float4> weights = downloaded(*executor_, rows.weights, used);
  const std::vector<Position<float>> positions =
      downloaded(*executor_, view.vertices.position, {0, view.vertices.count});
  std::vector<std::vector<int>> tables;
  tables.reserve(members_.size());
  for (const Member& member : members_) tables.push_back(table_colliders(member.progress.scene()));
  for (int row = 0; row < used.count; ++row) {
    const auto& [state, key, world, rebound] = contacts[row];
    if (state.multiplier.pressure == 0 || members_[world].progress.is_idle()) continue;
    Vec3f point = -state.law.depth * xyz(state.normal);
    for (int k = 0; k < 3; ++k) point += part(weights[row], k) * xyz(positions[vertices[row].at[k]]);
    points[world].push_back({tables[world][key.collider], vec_cast<double>(point), vec_cast<double>(xyz(state.normal)),
                             state.multiplier.pressure});
  }
  return points;
}

// Colliders that deform have vertices, body after body, and cloth presses on those.
void WorldGroup::sum_avatar_wrenches(Member& member) {
  const View& view = memory_.view();
  WorldProgress& progress = member.progress;
  auto body = progress.facts().guides.avatars().begin();
  Range slots{member.world.first_avatar_vertex, 0};
  for (int index = 0; index < progress.movers().size(); ++index) {
    if (!progress.scene().colliders[index].deformation) continue;
    slots = {slots.first + slots.count, static_cast<int>((body++)->sources.size())};
    const std::vector<Position<float>> positions = downloaded(*executor_, view.vertices.position, slots);
    const std::vector<Float4> forces = downloaded(*executor_, view.forces.contact, slots);
    const Vec3d origin = progress.movers().state(progress.scene(), index, progress.track_time()).pose.position;
    Screw wrench{};
    for (int i = 0; i < slots.count; ++i) {
      wrench += acting_at(vec_cast<double>(xyz(forces[i])), vec_cast<double>(xyz(positions[i])) - origin);
    }
    progress.movers().set_wrench(index, {wrench.linear, wrench.angular});
  }
}

}  // namespace sateen

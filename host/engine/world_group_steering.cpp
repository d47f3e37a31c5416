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
  hold({held_anew(world, collider)});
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
  upload_at(executor_, memory_.view().pieces.pieces, member.world.pieces.first, pieces);
}

void WorldGroup::hold(std::vector<Holding> holdings) {
  std::vector<GripOrder> orders;
  for (auto& [world, holders, anew] : holdings) {
    const WorldPlace& place = members_[world].place;
    for (const int vertex : anew) {
      // A vertex that nothing uses has no mass, and stays.
      if (place.piece_of[vertex] < 0) holders[vertex] = -1;
      const int holder = holders[vertex];
      orders.push_back(
          {holder < 0 ? Pose{} : collider(world, holder).pose, place.slots.first + place.slot_of[vertex], holder});
    }
    if (anew.empty()) continue;
    set_holders(world, std::move(holders));
    members_[world].progress.wake();
  }
  if (orders.empty()) return;
  memory_.demand(memory_.view().rigid.grips);
  const Held<GripOrder> listed = uploaded(executor_, orders);
  View view = memory_.view();
  view.edits.grips = listed.get();
  executor_.launch(Kernel::take_grips, view, {}, {size_of(orders)});
}

// After a jump of a collider, or without one of the cloth, held vertices stay where they are.
Holding WorldGroup::held_anew(int world, std::optional<int> collider) const {
  Holding holding{world, members_[world].holders, {}};
  for (int vertex = 0; vertex < std::ssize(holding.holders); ++vertex) {
    const int holder = holding.holders[vertex];
    if (holder >= 0 && holder == collider.value_or(holder)) holding.anew.push_back(vertex);
  }
  return holding;
}

std::vector<Sighting> WorldGroup::find_near(const std::vector<Probe>& probes) {
  std::size_t most = 0;
  for (const Probe& probe : probes) most += members_[probe.world].place.slot_of.size();
  const Held<Probe> listed = uploaded(executor_, probes);
  const Held<Sighting> sightings = allocated<Sighting>(executor_, most);
  View view = memory_.view();
  view.edits.probes = listed.get();
  view.edits.sightings = sightings.get();
  executor_.zero(view.edits.found, sizeof(int));
  executor_.launch(Kernel::find_near, view, {}, {size_of(probes)});
  return downloaded(executor_, sightings.get(), {0, downloaded(executor_, view.edits.found, {0, 1}).front()});
}

void WorldGroup::record_impulses(int parts) {
  memory_.reserve_impulses(parts);
  for (Member& member : members_) member.progress.set_sleepless(parts > 0);
}

std::vector<Screw> WorldGroup::impulses() const {
  const RigidView& rigid = memory_.view().rigid;
  return downloaded(executor_, rigid.impulses, {0, rigid.count * (rigid.impulse_parts + 1)});
}

std::vector<std::vector<ContactPoint>> WorldGroup::contact_points() {
  hand_over();
  const View& view = memory_.view();
  std::vector<std::vector<ContactPoint>> points(members_.size());
  if (view.colliders.count == 0) return points;
  const RowView& rows = view.rows[kContactRows];
  const Range used{0, downloaded(executor_, rows.count, {0, 1}).front()};
  const std::vector<Contact> contacts = downloaded(executor_, view.contact.contacts, used);
  const std::vector<Int4> vertices = downloaded(executor_, rows.vertices, used);
  const std::vector<Float4> weights = downloaded(executor_, rows.weights, used);
  const std::vector<Position<float>> positions =
      downloaded(executor_, view.vertices.position, {0, view.vertices.count});
  const std::vector<Velocity<float>> velocities =
      downloaded(executor_, view.vertices.velocity, {0, view.vertices.count});
  const std::vector<int> file_indices = downloaded(executor_, view.vertices.file_index, {0, view.vertices.count});
  std::vector<std::vector<int>> tables;
  tables.reserve(members_.size());
  for (const Member& member : members_) tables.push_back(table_colliders(member.progress.scene()));
  for (int row = 0; row < used.count; ++row) {
    const auto& [state, key, world, rebound] = contacts[row];
    if (state.multiplier.pressure == 0 || members_[world].progress.is_idle()) continue;
    Vec3f point = -state.law.depth * xyz(state.normal);
    Vec3f velocity{};
    int nearest = 0;
    for (int k = 0; k < 3; ++k) {
      point += part(weights[row], k) * xyz(positions[vertices[row].at[k]]);
      velocity += part(weights[row], k) * xyz(velocities[vertices[row].at[k]]);
      if (part(weights[row], k) > part(weights[row], nearest)) nearest = k;
    }
    points[world].push_back({tables[world][key.collider], vec_cast<double>(point), vec_cast<double>(xyz(state.normal)),
                             state.multiplier.pressure, file_indices[vertices[row].at[nearest]],
                             vec_cast<double>(velocity)});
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
    const std::vector<Position<float>> positions = downloaded(executor_, view.vertices.position, slots);
    const std::vector<Float4> forces = downloaded(executor_, view.forces.contact, slots);
    const Vec3d origin = progress.movers().state(progress.scene(), index, progress.track_time()).pose.position;
    Screw wrench{};
    for (int i = 0; i < slots.count; ++i) {
      wrench += acting_at(vec_cast<double>(xyz(forces[i])), vec_cast<double>(xyz(positions[i])) - origin);
    }
    progress.movers().set_wrench(index, {wrench.linear, wrench.angular});
  }
}

}  // namespace sateen

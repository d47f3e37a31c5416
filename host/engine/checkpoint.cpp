#include "host/engine/checkpoint.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "host/engine/checkpoint_migration.h"
#include "host/engine/world_state.h"
#include "host/model/array_walk.h"
#include "host/scene/elements.h"

namespace sateen {

// Each list calls field(name, value) for what is stored. The names never change.
struct CheckpointFields {
  template <class Report, class Field>
  static void of_report(Report& report, const Field& field) {
    field("report.status", report.status);
    field("report.findings", report.findings);
    field.each("report.lapse", report.lapse, [&](const std::string& name, auto& lapse) {
      field(name + "frame", lapse.frame);
      field(name + "remark", lapse.remark);
    });
    field("report.frames", report.frames);
    field("report.at_rest", report.at_rest);
    field("report.substeps", report.substeps);
    field("report.iterations", report.iterations);
    field("report.most_substeps", report.most_substeps);
    field("report.vertex_updates", report.vertex_updates);
    field("report.retries", report.retries);
    field("report.residual", report.residual);
    field("report.most_residual", report.most_residual);
    field("report.tolerance", report.tolerance);
    field("report.colours", report.colours);
    field("report.patch_levels", report.patch_levels);
    field("report.contacts", report.contacts);
    field("report.layer_contacts", report.self_contacts);
    field("report.particle_pairs", report.particle_pairs);
    field("report.top_speed", report.top_speed);
    field("report.kinetic_energy", report.kinetic_energy);
    field("report.contact_force", report.contact_force);
    field("report.held_back", report.held_back);
    field("report.untangling", report.untangling);
    field("report.conflict_frames", report.conflict_frames);
    field("report.warnings", report.warnings);
    field.each("report.conflicts", report.conflicts, [&](const std::string& name, auto& conflict) {
      field(name + "frame", conflict.frame);
      field(name + "vertex", conflict.vertex);
      field(name + "position", conflict.position);
      field(name + "with_cloth", conflict.with_cloth);
    });
  }

  template <class Own, class Field>
  static void of_history(Own& history, const Field& field) {
    of_report(history.report, field);
    field("history.last", history.last);
    field("history.drifted", history.drifted);
    field("history.asked", history.asked);
    field("history.ledger", history.ledger);
    field("history.watch.placed", history.watch.placed);
    field("history.watch.doubted", history.watch.doubted);
    field("history.watch.excused", history.watch.excused);
    field("history.quiet_frames", history.quiet_frames);
    field("history.still_frames", history.still_frames);
    field("history.descends", history.descends);
    field("history.untouched", history.untouched);
    field.each("movers", history.movers.entries_, [&](const std::string& name, auto& entry) {
      field(name + "mover", entry.mover);
      field(name + "wrench", entry.wrench);
      field(name + "holds_cloth", entry.holds_cloth);
    });
  }

  template <class State, class Field>
  static void of_world(State& state, const Field& field) {
    const View none;
    for_each_saved([&](const ArrayInfo& array, const auto* /*pointer*/,
                       auto& values) { field(fmt::format("state.{}.{}", array.feature, array.name), values); },
                   none, state.device);
    field("contacts.lengths", state.device.contacts.lengths);
    field("contacts.items", state.device.contacts.items);
    field("self_contacts.lengths", state.device.self_contacts.lengths);
    field("self_contacts.items", state.device.self_contacts.items);
    of_history(state.history, field);
  }

  // The vertices that each record belongs to.
  template <class Own, class Field>
  static void of_anatomy(Own& anatomy, const Field& field) {
    field("keys.triangles", anatomy.triangles);
    field("keys.faces", anatomy.faces);
    field("keys.spheres", anatomy.spheres);
#define SATEEN_KEYS(Type, name, ...) field("keys." #name, anatomy.rows[k##Type##Rows]);
    SATEEN_TERMS(SATEEN_NOTHING, SATEEN_KEYS)
#undef SATEEN_KEYS
  }

  static bool have_known_drives(const Movers& movers) {
    return std::ranges::all_of(movers.entries_, [](const auto& entry) { return entry.mover.drive <= Drive::kFree; });
  }
};

namespace {

constexpr Pace kMostAsked{8'000'000, 8};

std::string item_name(const std::string& list, int index) { return list + "." + std::to_string(index) + "."; }

struct Putter {
  Sections& sections;

  template <class T>
  void operator()(const std::string& name, const T& value) const {
    sections.put(name, value);
  }
  template <class T, class Visit>
  void each(const std::string& name, const std::vector<T>& items, const Visit& visit) const {
    const int count = static_cast<int>(items.size());
    sections.put(name, count);
    for (int index = 0; index < count; ++index) visit(item_name(name, index), items[index]);
  }
  template <class T, class Visit>
  void each(const std::string& name, const std::optional<T>& item, const Visit& visit) const {
    each(name, item ? std::vector{*item} : std::vector<T>{}, visit);
  }
};

struct Getter {
  const Sections& sections;

  template <class T>
  void operator()(const std::string& name, T& value) const {
    sections.get(name, value);
  }
  template <class T, class Visit>
  void each(const std::string& name, std::vector<T>& items, const Visit& visit) const {
    int count = 0;
    sections.get(name, count);
    Sections::require(count >= 0 && count <= kMostListed, name);
    items.resize(count);
    for (int index = 0; index < count; ++index) visit(item_name(name, index), items[index]);
  }
  template <class T, class Visit>
  void each(const std::string& name, std::optional<T>& item, const Visit& visit) const {
    std::vector<T> items;
    each(name, items, visit);
    if (!items.empty()) item = items.front();
  }
};

template <class Item>
bool add_up(const Runs<Item>& runs) {
  return std::ranges::all_of(runs.lengths, [](int length) { return length >= 0; }) &&
         std::accumulate(runs.lengths.begin(), runs.lengths.end(), std::int64_t{0}) == std::ssize(runs.items);
}

bool is_index(double index, std::size_t count) { return index >= 0 && index < static_cast<double>(count); }

// What the engine takes on trust: counts, and indices that it follows.
void check_world(const WorldState& state) {
  const DeviceState& device = state.device;
  const std::size_t colliders = state.scene->colliders.size();
  const auto is_manifold = [](const ContactManifold& manifold) {
    return is_index(manifold.count, kMostManifoldPoints + 1);
  };
  const auto is_grip = [&](const Grip& grip) { return is_index(grip.holder, colliders + 1); };
  const std::size_t vertices = device.vertices.position.size();
  Sections::require(std::cmp_greater_equal(vertices, all_vertex_count(*state.scene)), "state.vertices.position");
  Sections::require(device.vertices.velocity.size() == vertices, "state.vertices.velocity");
  Sections::require(std::ranges::all_of(device.rigid.manifolds, is_manifold), "state.rigid.manifolds");
  Sections::require(std::ranges::all_of(device.rigid.grips, is_grip), "state.rigid.grips");
  Sections::require(add_up(device.contacts), "contacts.lengths");
  Sections::require(add_up(device.self_contacts), "self_contacts.lengths");

  const History& history = state.history;
  Sections::require(history.report.status <= WorldStatus::kOverstretched, "report.status");
  Sections::require(history.report.frames >= 0, "report.frames");
  Sections::require(history.asked.substeps <= kMostAsked.substeps && history.asked.iterations <= kMostAsked.iterations,
                    "history.asked");
  Sections::require(history.movers.size() == std::ssize(state.scene->colliders), "movers");
  Sections::require(CheckpointFields::have_known_drives(history.movers), "movers");
}

// Only tears, as a run makes no other changes.
void put_changes(Sections& sections, const Changes& changes) {
  std::vector<int> parents(changes.added.size());
  std::ranges::transform(changes.added, parents.begin(), &Addition::parent);
  sections.put("tears.parents", parents);
  sections.put("tears.triangles", changes.triangles);
  sections.put("tears.insets", changes.insets);
}

std::shared_ptr<const SceneDescription> with_tears(const Sections& sections,
                                                   std::shared_ptr<const SceneDescription> scene) {
  std::vector<int> parents;
  sections.get("tears.parents", parents);
  if (parents.empty()) return scene;
  Changes changes = changes_of(*scene);
  sections.get("tears.triangles", changes.triangles);
  sections.get("tears.insets", changes.insets);
  std::size_t count = all_vertex_count(*scene);
  for (const int parent : parents) {
    Sections::require(is_index(parent, count++), "tears.parents");
    changes.added.push_back({parent, {}, kFirstSerial + std::ssize(changes.added)});
  }
  const auto is_sound = [&](const Triangle& corners) {
    return std::ranges::all_of(corners, [&](int corner) { return is_index(corner, count); });
  };
  Sections::require(
      changes.triangles.size() == listed_triangles(*scene).size() && std::ranges::all_of(changes.triangles, is_sound),
      "tears.triangles");
  Sections::require(changes.insets.size() == count, "tears.insets");
  return with_changes(*scene, std::make_shared<const Changes>(std::move(changes)));
}

}  // namespace

void put_world(Sections& sections, const WorldState& saved) {
  const WorldState state{saved.scene, saved.shape, saved.on_host(), saved.history, saved.anatomy};
  CheckpointFields::of_world(state, Putter{sections});
  if (state.anatomy) CheckpointFields::of_anatomy(*state.anatomy, Putter{sections});
  if (state.scene->changes) put_changes(sections, *state.scene->changes);
}

SavedWorld get_world(Sections sections, std::shared_ptr<const SceneDescription> scene) {
  if (sections.version() == 1) migrate_from_version_1(sections);
  auto state = std::make_shared<WorldState>();
  state->scene = with_tears(sections, std::move(scene));
  CheckpointFields::of_world(*state, Getter{sections});
  check_world(*state);
  Anatomy& anatomy = state->anatomy.emplace();
  sections.get("shape", state->shape);
  if (sections.version() == 1) return state;
  CheckpointFields::of_anatomy(anatomy, Getter{sections});
  anatomy.slot_of.resize(all_vertex_count(*state->scene));
  std::iota(anatomy.slot_of.begin(), anatomy.slot_of.end(), 0);
  anatomy.cloth_slots = size_of(anatomy.slot_of);
  anatomy.slots = size_of(state->device.vertices.position);
  return state;
}

}  // namespace sateen

// The records of version 1, as they lay in memory. Nothing here may follow the engine's own.
#include "host/engine/checkpoint_migration.h"

#include <fmt/core.h>

namespace sateen {
namespace {

// A record or a number. One without a name is left out.
struct Part {
  std::string name;
  std::size_t size = 0;
  StoredFields fields{};
};

Part record(std::string name, const std::vector<Part>& parts) {
  Part whole{std::move(name)};
  for (const Part& part : parts) {
    if (!part.name.empty() && part.fields.empty()) whole.fields.push_back({'.' + part.name, whole.size, part.size});
    for (const StoredField& field : part.fields) {
      whole.fields.push_back({'.' + part.name + field.name, whole.size + field.offset, field.size});
    }
    whole.size += part.size;
  }
  return whole;
}

Part padded_vector(std::string name) { return record(std::move(name), {{"x", 4}, {"y", 4}, {"z", 4}, {"", 4}}); }
Part screw(std::string name) { return record(std::move(name), {{"linear", 24}, {"angular", 24}}); }

Part contact_state() {
  return record("state",
                {record("normal", {{"xyz", 12}, {"friction", 4}}), record("origin", {{"xyz", 12}, {"penetration", 4}}),
                 record("multiplier", {{"friction", 12}, {"pressure", 4}}),
                 record("law", {{"stiffness", 4}, {"penalty", 4}, {"friction_penalty", 4}, {"depth", 4}})});
}

Part manifolds() {
  std::vector<Part> points(32);
  for (std::size_t k = 0; k < points.size(); ++k) {
    points[k] = record(std::to_string(k),
                       {contact_state(), {"arm", 24}, {"other_arm", 24}, {"other", 4}, {"rebound", 4}, {"", 8}});
  }
  return record("state.rigid.manifolds", {record("points", points), {"count", 4}});
}

std::map<std::string, Part> records() {
  return {
      {"state.position", record("state.vertices.position", {{"xyz", 12}})},
      {"state.residue", record("state.vertices.residue", {{"xyz", 12}})},
      {"state.velocity", record("state.vertices.velocity", {{"xyz", 12}})},
      {"state.contact_force", padded_vector("state.forces.contact")},
      {"state.pin_force", padded_vector("state.forces.pin")},
      {"state.pushes", padded_vector("state.pushes.forces")},
      {"state.set_angles", padded_vector("state.triangles.set_angles")},
      {"state.set_strain", padded_vector("state.triangles.set_strain")},
      {"state.limit_multipliers", record("state.triangles.limit_multiplier", {{"stress", 12}})},
      {"state.tie_states", record("state.distances.states", {{"", 12}, {"multiplier", 4}})},
      {"state.grips", record("state.rigid.grips", {{"xyz", 12}, {"holder", 4}})},
      {"state.flesh",
       record("state.avatars.flesh", {{"dent", 12}, {"rate", 12}, {"posed", 12}, {"pressed", 4}, {"soft", 4}})},
      {"state.spheres", record("state.spheres.states", {padded_vector("spin"), padded_vector("rebound")})},
      {"state.seats", manifolds()},
      {"contacts.items",
       record("contacts.items",
              {contact_state(),
               record("key", {{"face", 4}, {"collider", 2}, {"cloth_feature", 1}, {"collider_feature", 1}}),
               {"", 4},
               {"rebound", 4}})},
      {"layer_contacts.items", record("self_contacts.items", {contact_state(), {"others", 12}})},
      {"layer_contacts.lengths", {"self_contacts.lengths", 4, {{"", 0, 4}}}},
      {"report.untangling", record("report.untangling", {{"rounds", 4},
                                                         {"crossings_before", 4},
                                                         {"crossings_after", 4},
                                                         {"", 4},
                                                         {"most_moved", 8},
                                                         {"pieces_lifted", 4}})},
      {"history.last", record("history.last", {record("box", {{"low", 12}, {"high", 12}}),
                                               {"contact_force", 12},
                                               {"momentum", 12},
                                               {"energy", 4},
                                               {"top_speed", 4},
                                               {"held_back", 4},
                                               {"conflict", 4},
                                               {"tangle", 4},
                                               {"contacts", 4},
                                               {"self_contacts", 4},
                                               {"particle_pairs", 4}})},
  };
}

}  // namespace

void migrate_from_version_1(Sections& sections) {
  for (const auto& [name, part] : records()) sections.split(name, part.name, part.fields);

  const Part pose = record("pose", {record("rotation", {{"w", 8}, {"axis", 24}}), {"position", 24}});
  const Part mover = record("mover", {pose,
                                      screw("velocity"),
                                      screw("acceleration"),
                                      screw("expected"),
                                      screw("impulse"),
                                      screw("load"),
                                      screw("unstruck"),
                                      {"drive", 1}});
  const Part wrench = record("wrench", {{"force", 24}, {"torque", 24}});
  int movers = 0;
  sections.get("movers", movers);
  Sections::require(movers <= kMostListed, "movers");
  for (int k = 0; k < movers; ++k) {
    for (const Part* part : {&mover, &wrench}) {
      const std::string name = fmt::format("movers.{}.{}", k, part->name);
      sections.split(name, name, part->fields);
    }
  }
}

}  // namespace sateen

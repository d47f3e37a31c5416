// One world's share of the state in an executor's memory, with indices that hold in any place.
#pragma once

#include <span>
#include <vector>

#include "host/simulation/device_memory.h"

namespace sateen {

// A list in which each face or vertex owns a run.
template <class Item>
struct Runs {
  std::vector<int> lengths;
  std::vector<Item> items;
};

// An empty array stands for zeros.
struct DeviceState {
  std::vector<Float4> position, residue, velocity, lead, contact_force, pin_force, grips;
  std::vector<Float4> limit_multipliers, tie_states, pushes, set_angles, set_strain;
  std::vector<SphereState> spheres;
  std::vector<Flesh> flesh;
  std::vector<Seat> seats;
  Runs<Contact> contacts;
  Runs<LayerContact> layer_contacts;
};

// A world of a model.
struct Site {
  int index;
  const World& world;
  const WorldPlace& place;
};

// The one list of the arrays of fixed length. Checkpoints keep them under these names, which so never change.
template <class State, class Visit>
void for_each_array(const View& view, const Site& site, State& state, const Visit& visit) {
  const Range slots = site.place.slots;
  visit("position", view.vertices.position, slots, state.position);
  visit("residue", view.vertices.residue, slots, state.residue);
  visit("velocity", view.vertices.velocity, slots, state.velocity);
  visit("lead", view.vertices.lead, slots, state.lead);
  visit("contact_force", view.forces.contact, slots, state.contact_force);
  visit("pin_force", view.forces.pin, slots, state.pin_force);
  visit("grips", view.rigid.grips, slots, state.grips);
  visit("flesh", view.bodies.flesh, slots, state.flesh);
  visit("limit_multipliers", view.triangles.limit_multiplier, site.place.triangles, state.limit_multipliers);
  visit("tie_states", view.tie_states, site.place.ties, state.tie_states);
  visit("seats", view.rigid.seats, site.world.seats, state.seats);
  visit("pushes", view.pushes.forces, slots, state.pushes);
  visit("set_angles", view.triangles.set_angles, site.place.triangles, state.set_angles);
  visit("set_strain", view.triangles.set_strain, site.place.triangles, state.set_strain);
  visit("spheres", view.spheres.states, site.place.spheres, state.spheres);
}

DeviceState first_state(const Model& model, int world);

std::vector<DeviceState> read_states(Executor& executor, const View& view, std::span<const Site> sites);
void write_states(Executor& executor, DeviceMemory& memory, std::span<const Site> sites,
                  std::span<const DeviceState* const> states);

}  // namespace sateen

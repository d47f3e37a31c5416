// Handles, particles that come and go, and nominations.
#include <algorithm>

#include "host/python/arrays.h"

namespace sateen::python {
namespace {

using Core = const BoundEngine&;
using HandleInput = Input<Handle, -1>;

auto handles(Core core) {
  return to_numpy(core.locked([](const Engine& engine) { return engine.handles(); }));
}

auto vertices_of(Core core, const HandleInput& chosen) {
  return to_numpy(core.locked([&](const Engine& engine) { return engine.vertices_of(span_of(chosen)); }));
}

// A row is a position, a velocity, a mass, a radius and a friction.
auto add_particles(Core core, const IndexInput& worlds, const Input<double, -1, 9>& rows) {
  std::vector<Particle> particles(rows.shape(0));
  for (std::size_t k = 0; k < particles.size(); ++k) {
    const double* row = &rows(k, 0);
    particles[k] = {{row[0], row[1], row[2]}, {row[3], row[4], row[5]}, row[6], row[7], row[8]};
  }
  return to_numpy(core.locked([&](Engine& engine) { return engine.add_particles(span_of(worlds), particles); }));
}

// A row is a radius, a friction, a restitution and the two dampings.
void nominate(Core core, const HandleInput& chosen, const Input<double, -1, 5>& rows, const HandleInput& tags) {
  std::vector<Nomination> spheres(std::min(rows.shape(0), tags.shape(0)));
  for (std::size_t k = 0; k < spheres.size(); ++k)
    spheres[k] = {rows(k, 0), rows(k, 1), rows(k, 2), rows(k, 3), rows(k, 4), tags(k)};
  core.locked([&](Engine& engine) { engine.nominate(span_of(chosen), spheres); });
}

// Handles, tags, and rows as above with the spin at their end.
nb::tuple nominated(Core core) {
  std::vector<Handle> found;
  std::vector<std::int64_t> tags;
  std::vector<double> rows;
  for (const auto& [handle, own, spin] : core.locked([](const Engine& engine) { return engine.nominated(); })) {
    found.push_back(handle);
    tags.push_back(own.tag);
    rows.insert(rows.end(), {own.radius, own.friction, own.restitution, own.linear_damping, own.angular_damping,
                             spin[0], spin[1], spin[2]});
  }
  const std::size_t count = found.size();
  return nb::make_tuple(to_numpy(std::move(found)), to_numpy(std::move(tags)), to_numpy(std::move(rows), {count, 8}));
}

template <auto kMethod>
void on_handles(Core core, const HandleInput& chosen) {
  core.locked([&](Engine& engine) { (engine.*kMethod)(span_of(chosen)); });
}

}  // namespace

void bind_particles(nb::module_& module) {
  module.def("handles", &handles);
  module.def("vertices_of", &vertices_of);
  module.def("add_particles", &add_particles);
  module.def("remove_particles", &on_handles<&Engine::remove_particles>);
  module.def("nominate", &nominate);
  module.def("make_ordinary", &on_handles<&Engine::make_ordinary>);
  module.def("nominated", &nominated);
}

}  // namespace sateen::python

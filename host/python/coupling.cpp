// What another engine needs to couple its bodies to the cloth.
#include "host/python/arrays.h"
#include "sateen/error.h"

namespace sateen::python {
namespace {

constexpr nb::ssize_t kCourseWidth = 19;

// A row is the end pose, the changes of velocity and spin, and the expected wrench. Each collider takes as many of the
// modes as `counts` says, each with its damping last.
void follow_courses(const BoundEngine& core, const IndexInput& colliders, const Input<double, -1, kCourseWidth>& rows,
                    const IndexInput& counts, const Input<double, -1, 7>& modes) {
  if (counts.size() != rows.shape(0)) throw Error("each course needs a number of modes");
  std::vector<Course> courses;
  std::size_t mode = 0;
  for (std::size_t k = 0; k < rows.shape(0); ++k) {
    const double* row = &rows(k, 0);
    Course& course = courses.emplace_back(
        Course{pose_from(row), vector_at(row + 7), vector_at(row + 10), {vector_at(row + 13), vector_at(row + 16)}});
    for (int i = 0; i < counts(k) && mode < modes.shape(0); ++i, ++mode) {
      std::copy_n(&modes(mode, 0), 6, course.modes.emplace_back().begin());
      course.damping.push_back(modes(mode, 6));
    }
  }
  core.locked([&](Engine& engine) { engine.steer(span_of(colliders), courses); });
}

auto impulses_of(const BoundEngine& core) {
  std::vector<double> values;
  for (const Wrench& impulse : core.locked([](const Engine& engine) { return engine.impulses(); })) {
    append(values, impulse.force);
    append(values, impulse.torque);
  }
  const std::size_t count = values.size() / 6;
  return to_numpy(std::move(values), {count, 6});
}

// A row is the collider, the position, the normal and the force.
auto contact_points(const BoundEngine& core) {
  std::vector<double> values;
  for (const ContactPoint& point : core.locked([](const Engine& engine) { return engine.contact_points(); })) {
    values.push_back(point.collider);
    append(values, point.position);
    append(values, point.normal);
    values.push_back(point.force);
  }
  const std::size_t count = values.size() / 8;
  return to_numpy(std::move(values), {count, 8});
}

}  // namespace

void bind_coupling(nb::module_& module) {
  module.def("follow_courses", &follow_courses);
  module.def("record_impulses", [](const BoundEngine& core, int parts) {
    core.locked([&](Engine& engine) { engine.record_impulses(parts); });
  });
  module.def("contact_points", &contact_points);
  module.def("impulses", &impulses_of);
}

}  // namespace sateen::python

// A result as sateen.usd reads it.
#include "host/results/export/footage.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "host/python/arrays.h"
#include "host/results/frame_files.h"

namespace sateen::python {
namespace {

constexpr std::array<const char*, 3> kKindNames{"surface", "strands", "particles"};

template <class T, std::size_t kWidth>
auto rows_of(const std::vector<std::array<T, kWidth>>& rows) {
  std::vector<T> values;
  for (const auto& row : rows) values.insert(values.end(), row.begin(), row.end());
  return to_numpy(std::move(values), {rows.size(), kWidth});
}

nb::list looks_of(const Part& part) {
  nb::list looks;
  for (const render::Look& look : part.looks.list) {
    nb::dict facts;
    facts["colour"] = nb::make_tuple(look.colour.x, look.colour.y, look.colour.z);
    facts["picture"] =
        look.texture ? nb::bytes(look.texture->bytes().data(), look.texture->bytes().size()) : nb::bytes("");
    facts["suffix"] = look.texture ? look.texture->extension() : "";
    facts["repeat"] = nb::make_tuple(look.repeat[0], look.repeat[1]);
    looks.append(facts);
  }
  return looks;
}

auto atlas_rows(const Part& part) {
  std::vector<Uv> corners;
  for (const auto& triangle : part.atlas) corners.insert(corners.end(), triangle.begin(), triangle.end());
  return rows_of(corners);
}

nb::dict describe(const Actor& actor) {
  const Part& part = actor.part;
  nb::dict facts;
  facts["name"] = part.name;
  facts["kind"] = kKindNames.at(static_cast<int>(part.kind));
  facts["colour"] = nb::make_tuple(part.colour.x, part.colour.y, part.colour.z);
  facts["is_collider"] = actor.collider >= 0;
  facts["deforms"] = actor.deforms;
  facts["moves"] = actor.moves;
  facts["triangles"] = rows_of(part.mesh.triangles);
  facts["uvs"] = rows_of(part.mesh.uvs);
  facts["uv_triangles"] = rows_of(part.mesh.uv_triangles);
  facts["atlas"] = atlas_rows(part);
  facts["looks"] = looks_of(part);
  facts["triangle_looks"] = to_numpy(part.looks.of_triangle);
  facts["segments"] = rows_of(part.strands.segments);
  facts["radii"] = to_numpy(part.strands.radii);
  return facts;
}

nb::list actors_of(const Footage& footage) {
  nb::list actors;
  for (const Actor& actor : footage.actors()) actors.append(describe(actor));
  return actors;
}

auto actor_points(Footage& footage, std::size_t actor, int frame) {
  const std::vector<Vec3d> points = footage.points(footage.actors().at(actor), frame);
  return to_numpy(coordinates_of(points), {points.size(), 3});
}

nb::tuple pose_of(Footage& footage, std::size_t actor, int frame) {
  const auto [turn, at] = footage.pose(footage.actors().at(actor), frame);
  return nb::make_tuple(at.x, at.y, at.z, turn.w, turn.axis.x, turn.axis.y, turn.axis.z);
}

}  // namespace

void bind_footage(nb::module_& module) {
  nb::class_<Footage>(module, "Footage")
      .def(nb::init<const std::filesystem::path&, std::optional<int>>(), nb::arg(), nb::arg().none())
      .def("first_frame", &Footage::first_frame)
      .def("last_frame", &Footage::last_frame)
      .def("fps", [](const Footage& footage) { return footage.scene().time.fps; })
      .def("up", [](const Footage& footage) { return footage.scene().up == Axis::kZ ? "z" : "y"; })
      .def("actors", actors_of)
      .def("points", actor_points)
      .def("pose", pose_of);
}

}  // namespace sateen::python

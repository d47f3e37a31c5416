#include "host/scene/file/matter_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/formats/gmsh.h"
#include "host/scene/elements.h"
#include "host/scene/file/scene_format.h"
#include "host/scene/tetrahedra.h"
#include "sateen/error.h"

namespace sateen {
namespace {

constexpr std::string_view kCoarser = R"(raise "spacing", and check that lengths are in metres)";
// A solid's elements take some ten times a sheet's memory and indices for each vertex.
constexpr double kSolidWeight = 10;

std::vector<Vec3d> read_points(const Field& field, std::size_t least, double room) {
  const std::vector<Field> elements = field.elements();
  if (elements.size() < least) field.fail(fmt::format("list at least {}, each as [x, y, z]", least));
  check_vertex_count(field, static_cast<double>(elements.size()), room, "list fewer");
  std::vector<Vec3d> points(elements.size());
  std::ranges::transform(elements, points.begin(), [](const Field& point) { return point.vector(); });
  return points;
}

// Each leg is divided evenly.
std::vector<Vec3d> read_path(const Field& field, double room) {
  const std::vector<Vec3d> corners = read_points(field["points"], 2, room);
  const double spacing = field["spacing"].number_or(kUnlimited, kPositive);
  std::vector<Vec3d> points{corners.front()};
  for (std::size_t leg = 1; leg < corners.size(); ++leg) {
    const Vec3d way = corners[leg] - corners[leg - 1];
    if (norm(way) < kPositive.low)
      field["points"].fail(fmt::format("points {} and {} coincide; leave one out", leg - 1, leg));
    const double steps = std::max(std::round(norm(way) / spacing), 1.0);
    check_vertex_count(field, static_cast<double>(points.size()) + steps, room, kCoarser);
    for (int step = 1; step < steps; ++step) points.push_back(corners[leg - 1] + (step / steps) * way);
    points.push_back(corners[leg]);
  }
  return points;
}

Mesh read_strand(const Field& field, double room, Strand& strand) {
  field.allow_keys({"points", "spacing", "density", "stretch", "bending", "thickness"});
  strand.density = field["density"].number_or(strand.density, kPositive);
  strand.stretch = field["stretch"].number_or(strand.stretch, kPositiveStiffness);
  strand.bending = field["bending"].number_or(strand.bending, kStiffness);
  strand.thickness = field["thickness"].number_or(strand.thickness, kPositive);
  return {read_path(field, room), {}, {}, {}};
}

Mesh read_particles(const Field& field, double room, LooseParticles& particles) {
  field.allow_keys({"points", "mass", "radius"});
  particles.mass = field["mass"].number_or(particles.mass, kPositive);
  particles.radius = field["radius"].number_or(particles.radius, kPositive);
  return {read_points(field["points"], 1, room), {}, {}, {}};
}

SolidMesh read_box(const Field& field, double room) {
  const Vec3d size = field["box"].vector(kPositive);
  const double spacing = field["spacing"].number_or(std::min({size.x, size.y, size.z}) / 3, kPositive);
  const auto along = [&](double side) { return std::max(side / spacing, 1.0) + 1; };
  check_vertex_count(field, along(size.x) * along(size.y) * along(size.z), room / kSolidWeight, kCoarser);
  return solid_box(size, spacing);
}

// Thinner than this, its shape is lost in float32.
bool is_flat(const std::vector<Vec3d>& points, const Tetrahedron& corners) {
  double longest = 0;
  for (const int corner : corners) longest = std::max(longest, norm(points[corner] - points[corners[0]]));
  return !(std::abs(signed_volume(points, corners)) > std::max(1e-6 * longest * longest * longest, 1e-24));
}

SolidMesh read_solid_file(const Field& field, double room, const MeshLibrary& meshes) {
  SolidMesh mesh;
  try {
    TetMesh file = read_gmsh(meshes.path_of(field));
    mesh = {std::move(file.positions), std::move(file.tetrahedra)};
  } catch (const Error& error) {
    field.fail(error.what());
  }
  check_vertex_count(field, static_cast<double>(mesh.points.size()), room / kSolidWeight, "use a coarser mesh");
  return mesh;
}

Mesh read_solid(const Field& field, double room, const MeshLibrary& meshes, SoftSolid& solid) {
  field.allow_keys({"box", "spacing", "mesh", "density", "young", "poisson"});
  if (static_cast<bool>(field["box"]) == static_cast<bool>(field["mesh"])) {
    field.fail(R"(give a solid either "box", with its three sides, or "mesh", a Gmsh file)");
  }
  if (field["mesh"] && field["spacing"]) field["spacing"].fail(R"(this divides a "box"; remove it)");
  solid.density = field["density"].number_or(solid.density, kPositive);
  solid.young = field["young"].number_or(solid.young, kPositiveStiffness);
  solid.poisson = field["poisson"].number_or(solid.poisson, {0, 0.499});
  SolidMesh mesh = field["box"] ? read_box(field, room) : read_solid_file(field["mesh"], room, meshes);
  const auto flat = std::erase_if(mesh.tetrahedra, [&](const Tetrahedron& each) { return is_flat(mesh.points, each); });
  if (mesh.tetrahedra.empty()) field.fail("no tetrahedron has any volume; check the mesh and its size");
  if (flat > 0) meshes.warnings().push_back(field.note(fmt::format("{} tetrahedra with no volume are left out", flat)));
  std::vector<Triangle> boundary = boundary_of(mesh);
  solid.tetrahedra = std::make_shared<const std::vector<Tetrahedron>>(std::move(mesh.tetrahedra));
  return {std::move(mesh.points), std::move(boundary), {}, {}};
}

// A sheet's vertices run across it before they step along x.
int vertices_across(const Mesh& sheet) {
  return static_cast<int>(std::ranges::count(sheet.points, sheet.points[0].x, &Vec3d::x));
}

}  // namespace

void check_vertex_count(const Field& field, double count, double room, std::string_view fix) {
  if (count <= room) return;
  field.fail(fmt::format("its {:.3g} vertices take the scene over the limit of {}; {}", count, kMaxClothVertices, fix));
}

bool read_matter(const Field& entry, double room, const MeshLibrary& meshes, Cloth& cloth) {
  Mesh mesh;
  if (entry["strand"]) mesh = read_strand(entry["strand"], room, cloth.kind.emplace<Strand>());
  if (entry["particles"]) mesh = read_particles(entry["particles"], room, cloth.kind.emplace<LooseParticles>());
  if (entry["solid"]) mesh = read_solid(entry["solid"], room, meshes, cloth.kind.emplace<SoftSolid>());
  if (is_sheet(cloth)) return false;
  cloth.source.mesh = std::make_shared<const Mesh>(std::move(mesh));
  return true;
}

void read_springs(const Field& field, Cloth& cloth) {
  if (!field) return;
  if (!is_sheet(cloth)) field.fail(R"(springs need a "sheet" or a "mesh"; remove them)");
  field.allow_keys({"structural", "shear", "bend", "across"});
  SpringGrid& grid = cloth.kind.emplace<SpringGrid>();
  grid.structural = field["structural"].number_or(grid.structural, kPositiveStiffness);
  grid.shear = field["shear"].number_or(grid.shear, kStiffness);
  grid.bend = field["bend"].number_or(grid.bend, kStiffness);
  const int count = static_cast<int>(cloth.source.mesh->points.size());
  grid.across =
      cloth.sheet && !field["across"] ? vertices_across(*cloth.source.mesh) : field["across"].integer(2, count);
  if (count % grid.across != 0) field["across"].fail(fmt::format("{} vertices make no whole rows of that many", count));
}

void check_sheet_keys(const Field& entry, const Cloth& cloth) {
  if (is_sheet(cloth)) return;
  for (const std::string_view key : {"group", "grain"}) {
    if (entry[key]) entry[key].fail("only a sheet of fabric takes this; remove it");
  }
  if (entry["rest"] && !entry["rest"].is("mesh"))
    entry["rest"].fail(R"(only a sheet of fabric takes this; use "start")");
  if (!entry["panels"].keys().empty()) entry["panels"].fail("only a sheet of fabric has panels; remove them");
}

}  // namespace sateen

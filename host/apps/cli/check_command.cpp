#include <fmt/core.h>

#include "host/apps/cli/commands.h"
#include "host/apps/cli/console.h"
#include "host/formats/mesh_file.h"
#include "host/formats/units.h"
#include "host/geometry/crossings.h"
#include "host/geometry/mesh_facts.h"
#include "host/geometry/mesh_repair.h"

namespace sateen::cli {
namespace {

Mesh read_and_warn(const std::string& file) {
  std::vector<std::string> warnings;
  Mesh mesh = read_mesh(file, warnings);
  if (const auto advice = unit_advice(mesh, 1, kLargestCloth, R"("scale")")) {
    warnings.push_back(fmt::format("{} is {}", file, *advice));
  }
  note_warnings(warnings);
  return mesh;
}

// Triangles on the two sides of a split seam only touch, and an edge of theirs would count twice.
Mesh as_cloth(Mesh mesh, const std::string& file) {
  for (const std::string& remark : repair_mesh(mesh).remarks) note(fmt::format("{} as a cloth: {}", file, remark));
  return mesh;
}

template <class Value>
void answer_fact(std::string_view name, const Value& value) {
  answer(fmt::format("{:<21}{}", name, value));
}

void answer_facts(const Mesh& mesh) {
  const MeshFacts facts = facts_of(mesh);
  answer_fact("vertices", mesh.points.size());
  answer_fact("triangles", mesh.triangles.size());
  answer_fact("edges", facts.edges);
  answer_fact("pieces", facts.pieces);
  answer_fact("uvs", mesh.uv_triangles.empty() ? "no" : "yes");
  answer_fact("size", fmt::format("{:.4g} x {:.4g} x {:.4g}", facts.size.x, facts.size.y, facts.size.z));
  answer_fact("area", fmt::format("{:.4g}", facts.area));
  answer_fact("edge length", fmt::format("{:.3g} shortest, {:.3g} median, {:.3g} longest", facts.shortest_edge,
                                         facts.median_edge, facts.longest_edge));
  answer_fact("open edges", facts.open_edges);
  answer_fact("branching edges", facts.branching_edges);
  answer_fact("flipped edges", facts.flipped_edges);
  answer_fact("flat triangles", facts.flat_triangles);
  answer_fact("unused vertices", facts.unused_vertices);
  answer_fact("coincident vertices", facts.coincident_vertices);
}

}  // namespace

Exit check(const CheckArguments& arguments) {
  const Mesh mesh = read_and_warn(arguments.mesh);
  const Mesh other = arguments.against ? read_and_warn(*arguments.against) : Mesh{};
  const Mesh repaired = as_cloth(mesh, arguments.mesh);
  const int self = count_crossings(repaired);
  const int against = arguments.against ? count_crossings(repaired, other) : 0;
  answer_facts(mesh);
  answer_fact("self-crossings", self);
  if (arguments.against) answer_fact("crossings against", against);
  return self + against > 0 ? Exit::kFailed : Exit::kDone;
}

}  // namespace sateen::cli

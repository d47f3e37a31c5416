#include <fmt/core.h>

#include <span>

#include "host/base/input_limits.h"
#include "host/base/text_file.h"
#include "host/base/words.h"
#include "host/formats/group_list.h"
#include "host/formats/mesh_parsers.h"
#include "host/formats/scanner.h"
#include "host/geometry/polygon.h"
#include "sateen/error.h"

namespace sateen {
namespace {

constexpr std::size_t kTitleBytes = 80;
constexpr std::size_t kHeaderBytes = kTitleBytes + sizeof(std::uint32_t);
constexpr std::size_t kFacetBytes = 50;

// A binary file may start with "solid" too, but its count and colours hold zero bytes.
bool is_binary(std::string_view bytes) {
  if (bytes.size() < kHeaderBytes) return false;
  const std::string_view start = bytes.substr(0, kHeaderBytes + kFacetBytes);
  if (!is_encoded_text(start) && start.find('\0') != std::string_view::npos) return true;
  std::string letters = lower_case(start);
  std::erase_if(letters, [](char byte) { return byte < 'a' || byte > 'z'; });
  return !letters.starts_with("solid");
}

// Its corners are the mesh's last vertices, from `first` on.
void add_facet(Mesh& mesh, int first) {
  for (const auto& [a, b, c] : triangulate(std::span(mesh.points).subspan(first))) {
    mesh.triangles.push_back({first + a, first + b, first + c});
  }
}

Mesh read_binary(std::string_view bytes, const std::string& name, std::vector<std::string>& warnings) {
  Scanner in(bytes, name, std::endian::little);
  in.skip_value(kTitleBytes);
  const auto count = in.value<std::uint32_t>();
  in.check_count(count, "triangles as a binary STL file", kMaxMeshVertices / 3, kFacetBytes);
  Mesh mesh;
  for (int first = 0; first < 3 * static_cast<int>(count); first += 3) {
    in.skip_value(3 * sizeof(float));  // the normal
    for (int corner = 0; corner < 3; ++corner) mesh.points.push_back(in.point<float>());
    in.skip_value(sizeof(std::uint16_t));  // the colour
    mesh.triangles.push_back({first, first + 1, first + 2});
  }
  if (const std::size_t extra = bytes.size() - kHeaderBytes - count * kFacetBytes; extra >= kFacetBytes) {
    warnings.push_back(
        fmt::format("{}: {} bytes after the {} triangles that it lists are skipped", name, extra, count));
  }
  return mesh;
}

void read_facet(Scanner& in, Mesh& mesh) {
  for (std::string word; word != "loop"; word = lower_case(in.word())) {
    if (word == "vertex" || in.at_end()) in.fail(R"(a facet has no "outer loop"; export or copy the file again)");
  }
  const auto first = static_cast<int>(mesh.points.size());
  std::string keyword = lower_case(in.word());
  for (; keyword == "vertex"; keyword = lower_case(in.word())) mesh.points.push_back(in.point<double>());
  if (keyword != "endloop") in.fail_keyword(keyword, "endloop");
  const std::size_t count = mesh.points.size() - first;
  if (count < 3 || count > kMaxCorners) in.fail(corner_count_problem(count));
  in.check_count(mesh.points.size(), "vertices", kMaxMeshVertices, 0);
  in.expect("endfacet");
  add_facet(mesh, first);
}

Mesh read_solids(std::string_view bytes, const std::string& name, std::vector<std::string>& warnings) {
  Scanner in(bytes, name);
  Mesh mesh;
  GroupList solids;
  while (!in.at_end()) {
    in.expect("solid");
    const std::string solid(trimmed(in.rest_of_line()));
    std::string keyword = lower_case(in.word());
    for (; keyword == "facet"; keyword = lower_case(in.word())) read_facet(in, mesh);
    solids.claim(mesh, mesh.triangles.size(), solid);
    if (keyword.empty()) {
      warnings.push_back(name + R"(: it has no "endsolid", so it may be cut off)");
    } else if (keyword != "endsolid") {
      in.fail_keyword(keyword, "facet");
    }
    in.rest_of_line();
  }
  return mesh;
}

}  // namespace

Mesh parse_stl(std::string_view bytes, const std::string& name, std::vector<std::string>& warnings) {
  Mesh mesh = is_binary(bytes) ? read_binary(bytes, name, warnings) : read_solids(bytes, name, warnings);
  if (mesh.triangles.empty()) throw Error(name + ": the file has no facets; export the mesh as STL");
  return mesh;
}

}  // namespace sateen

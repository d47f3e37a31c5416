#include <fmt/core.h>

#include <cmath>
#include <span>

#include "host/base/input_limits.h"
#include "host/base/words.h"
#include "host/formats/mesh_parsers.h"
#include "host/formats/scanner.h"
#include "host/geometry/polygon.h"
#include "sateen/error.h"

namespace sateen {
namespace {

struct Type {
  std::string_view name;
  std::string_view sized_name;
  std::size_t bytes;
  double (Scanner::*read)();
};

constexpr auto kTypes = std::to_array<Type>({{"char", "int8", 1, &Scanner::real<std::int8_t>},
                                             {"uchar", "uint8", 1, &Scanner::real<std::uint8_t>},
                                             {"short", "int16", 2, &Scanner::real<std::int16_t>},
                                             {"ushort", "uint16", 2, &Scanner::real<std::uint16_t>},
                                             {"int", "int32", 4, &Scanner::real<std::int32_t>},
                                             {"uint", "uint32", 4, &Scanner::real<std::uint32_t>},
                                             {"long", "int64", 8, &Scanner::real<std::int64_t>},
                                             {"ulong", "uint64", 8, &Scanner::real<std::uint64_t>},
                                             {"float", "float32", 4, &Scanner::real<float>},
                                             {"double", "float64", 8, &Scanner::real<double>}});

enum Role : std::uint8_t { kX, kY, kZ, kU, kV, kCorners, kCornerUvs, kSkipped };

struct Property {
  const Type* length = nullptr;  // of a list
  const Type* value = nullptr;
  Role role = kSkipped;
};

struct Element {
  std::string name;
  std::uint64_t count = 0;
  std::vector<Property> properties;

  [[nodiscard]] bool has(Role role) const { return std::ranges::count(properties, role, &Property::role) > 0; }
};

// The values of one vertex or face, by role.
using Row = std::array<std::vector<double>, kSkipped>;

Role vertex_role(std::string_view name) {
  if (name == "x") return kX;
  if (name == "y") return kY;
  if (name == "z") return kZ;
  if (name.starts_with("texture_")) name.remove_prefix(name.find('_') + 1);
  if (name == "u" || name == "s") return kU;
  return name == "v" || name == "t" ? kV : kSkipped;
}

Role face_role(std::string_view name) {
  if (name == "vertex_indices" || name == "vertex_index") return kCorners;
  return name == "texcoord" ? kCornerUvs : kSkipped;
}

class PlyReader {
 public:
  PlyReader(std::string_view bytes, const std::string& name, std::vector<std::string>& warnings)
      : in_(bytes, name), name_(&name), warnings_(&warnings) {}

  Mesh read() && {
    read_header();
    check_header();
    for (const Element& element : elements_) read_element(element);
    if (!in_.word().empty()) {
      in_.fail("there is more data than its header lists; correct the counts there, or export the mesh again");
    }
    // Faces wait until now because they may come before the vertices.
    if (corner_uvs_.size() == corners_.size() && !corners_.empty()) {
      mesh_.uvs = std::move(corner_uvs_);
      uvs_by_corner_ = true;
    } else if (!corner_uvs_.empty()) {
      warn("some faces have no UVs, so those of the others are left out; unwrap every face to keep them");
    }
    for (std::size_t face = 0; face + 1 < face_starts_.size(); ++face) add_triangles(face);
    return std::move(mesh_);
  }

 private:
  void warn(std::string_view oddity) { warnings_->push_back(fmt::format("{}: {}", *name_, oddity)); }

  void read_header() {
    if (lower_case(in_.word()) != "ply") in_.fail(R"(it does not start with "ply"; export the mesh as PLY)");
    std::string format;
    for (std::string keyword; keyword != "end_header"; in_.rest_of_line()) {
      keyword = lower_case(in_.word());
      if (keyword == "format") {
        format = lower_case(in_.word());
      } else if (keyword == "element") {
        elements_.push_back({lower_case(in_.word()), in_.spelled<std::uint64_t>(), {}});
        check_count(elements_.back(), 0);
      } else if (keyword == "property") {
        read_property();
      } else if (keyword.empty()) {
        in_.fail(R"(cut off: its header has no "end_header"; export or copy it again)");
      }
    }
    use_format(format);
  }

  void use_format(std::string_view format) {
    if (format == "binary_little_endian") {
      in_.use_binary(std::endian::little);
    } else if (format == "binary_big_endian") {
      in_.use_binary(std::endian::big);
    } else if (format != "ascii") {
      in_.fail(fmt::format(R"(its format is "{}"; export it as ascii or binary_little_endian)", excerpt(format)));
    }
  }

  [[nodiscard]] const Type* type_called(std::string_view word) const {
    const std::string name = lower_case(word);
    for (const Type& type : kTypes) {
      if (name == type.name || name == type.sized_name) return &type;
    }
    in_.fail(fmt::format(R"("{}" is no PLY type; write one such as float, int or uchar)", excerpt(word)));
  }

  void read_property() {
    if (elements_.empty()) in_.fail("a property comes before any element; export the mesh again");
    Element& element = elements_.back();
    Property property;
    std::string_view word = in_.word();
    if (lower_case(word) == "list") {
      property.length = type_called(in_.word());
      word = in_.word();
    }
    property.value = type_called(word);
    const std::string name = lower_case(in_.word());
    if (element.name == "vertex" && !property.length) property.role = vertex_role(name);
    if (element.name == "face" && property.length) property.role = face_role(name);
    element.properties.push_back(property);
  }

  void check_count(const Element& element, std::size_t bytes_each) const {
    const bool vertices = element.name == "vertex";
    in_.check_count(element.count, vertices ? "vertices" : fmt::format("\"{}\" elements", excerpt(element.name)),
                    vertices ? kMaxMeshVertices : kMaxMeshFaces, bytes_each);
  }

  void check_header() {
    const auto vertices = std::ranges::find(elements_, "vertex", &Element::name);
    if (std::ranges::count(elements_, "vertex", &Element::name) != 1 || vertices->count == 0 || !vertices->has(kX) ||
        !vertices->has(kY) || !vertices->has(kZ)) {
      throw Error(*name_ + R"(: its header needs one "element vertex" with x, y and z; export the mesh again)");
    }
    vertex_count_ = vertices->count;
    for (const Element& element : elements_) {
      std::size_t bytes = 0;
      for (const Property& property : element.properties) {
        bytes += in_.is_binary() ? (property.length ? property.length : property.value)->bytes : 1;
      }
      check_count(element, bytes);
    }
  }

  void read_element(const Element& element) {
    const bool vertices = element.has(kX);
    const bool faces = element.has(kCorners);
    if (!vertices && !faces && element.count > 0) {
      warn(fmt::format("its \"{}\" elements are skipped; only vertices, UVs and faces with vertex_indices are read",
                       excerpt(element.name)));
    }
    Row row;
    for (std::uint64_t index = 0; index < element.count && !element.properties.empty(); ++index) {
      for (const Property& property : element.properties) read_values(property, row);
      if (vertices) add_vertex(row);
      if (faces) add_face(row);
    }
  }

  [[nodiscard]] std::size_t whole(double value, std::size_t end, std::string_view kind) const {
    if (value >= 0 && value < static_cast<double>(end) && value == std::floor(value)) {
      return static_cast<std::size_t>(value);
    }
    in_.fail(
        fmt::format("{} is {}, and must be a whole number from 0 to {}; export the mesh again", kind, value, end - 1));
  }

  void read_values(const Property& property, Row& row) {
    const std::size_t count =
        property.length ? whole((in_.*property.length->read)(), kMaxMeshFaces, "the length of a list") : 1;
    if (property.role == kSkipped) {
      for (std::size_t k = 0; k < count; ++k) in_.skip_value(property.value->bytes);
      return;
    }
    row[property.role].clear();
    for (std::size_t k = 0; k < count; ++k) row[property.role].push_back(in_.finite((in_.*property.value->read)()));
  }

  void add_vertex(const Row& row) {
    mesh_.points.push_back({row[kX][0], row[kY][0], row[kZ][0]});
    if (!row[kU].empty() && !row[kV].empty()) mesh_.uvs.push_back({row[kU][0], row[kV][0]});
  }

  void add_face(const Row& row) {
    const std::size_t count = row[kCorners].size();
    if (count < 3 || count > kMaxCorners) in_.fail(corner_count_problem(count));
    for (const double corner : row[kCorners]) {
      corners_.push_back(static_cast<int>(whole(corner, vertex_count_, "a face's vertex index")));
    }
    face_starts_.push_back(corners_.size());
    if (row[kCornerUvs].size() != 2 * count) return;
    for (std::size_t k = 0; k < count; ++k) corner_uvs_.push_back({row[kCornerUvs][2 * k], row[kCornerUvs][2 * k + 1]});
  }

  void add_triangles(std::size_t face) {
    const std::size_t first = face_starts_[face];
    const std::span<const int> corners(corners_.data() + first, face_starts_[face + 1] - first);
    std::vector<Vec3d> outline(corners.size());
    std::ranges::transform(corners, outline.begin(), [&](int corner) { return mesh_.points[corner]; });
    for (const auto& [a, b, c] : triangulate(outline)) {
      mesh_.triangles.push_back({corners[a], corners[b], corners[c]});
      if (mesh_.uvs.empty()) continue;
      const auto uv = static_cast<int>(first);
      mesh_.uv_triangles.push_back(uvs_by_corner_ ? Triangle{uv + a, uv + b, uv + c} : mesh_.triangles.back());
    }
  }

  Scanner in_;
  const std::string* name_;
  std::vector<std::string>* warnings_;
  std::vector<Element> elements_;
  std::size_t vertex_count_ = 0;
  std::vector<int> corners_;
  std::vector<std::size_t> face_starts_{0};  // into the corners
  std::vector<Uv> corner_uvs_;
  bool uvs_by_corner_ = false;
  Mesh mesh_;
};

}  // namespace

Mesh parse_ply(std::string_view bytes, const std::string& name, std::vector<std::string>& warnings) {
  return PlyReader(bytes, name, warnings).read();
}

}  // namespace sateen

#include "host/formats/gmsh.h"

#include <fmt/core.h>

#include <set>
#include <unordered_map>

#include "host/base/input_limits.h"
#include "host/base/text_file.h"
#include "host/base/words.h"
#include "host/formats/scanner.h"
#include "sateen/error.h"

namespace sateen {
namespace {

// By element type, up to the fifth order.
constexpr auto kNodeCounts = std::to_array<int>(
    {0, 2, 3, 4, 4, 8, 6, 5, 3, 6, 9, 10, 27, 18, 14, 1, 8, 20, 15, 13, 9, 10, 12, 15, 15, 21, 4, 5, 6, 20, 35, 56});
constexpr auto kTetrahedronTypes = std::to_array<int>({4, 11, 29, 30, 31});
constexpr std::int32_t kSwappedOne = 1 << 24;

class GmshReader {
 public:
  GmshReader(std::string_view bytes, std::string_view name) : in_(bytes, name) {}

  TetMesh read() && {
    read_format();
    for (std::string_view section = in_.word(); !section.empty(); section = in_.word()) read_section(section);
    return std::move(mesh_);
  }

 private:
  void read_format() {
    if (!in_.skip_past("$MeshFormat")) in_.fail("there is no $MeshFormat, so this is no Gmsh mesh; save it as .msh");
    const std::string_view version = in_.word();
    in_blocks_ = version == "4.1";
    if (!in_blocks_ && !version.starts_with('2')) {
      in_.fail(fmt::format(R"(its format is "{}"; save it in format 4.1 or 2.2, as with gmsh -format msh41)",
                           excerpt(version)));
    }
    const bool binary = in_.spelled<int>() != 0;
    wide_sizes_ = in_.spelled<int>() == 8 && in_blocks_;
    in_.rest_of_line();
    if (binary) {
      in_.use_binary(std::endian::little);
      if (in_.value<std::int32_t>() == kSwappedOne) in_.use_binary(std::endian::big);
    }
    in_.expect("$EndMeshFormat");
  }

  void read_section(std::string_view section) {
    if (!section.starts_with('$')) return;  // text between sections is a comment
    const std::string end = fmt::format("$End{}", section.substr(1));
    in_.rest_of_line();
    if (section == "$Nodes" || section == "$ParametricNodes") {
      in_blocks_ ? read_blocks(&GmshReader::read_node_block) : read_node_list(section != "$Nodes");
      in_.expect(end);
    } else if (section == "$Elements") {
      in_blocks_ ? read_blocks(&GmshReader::read_element_block) : read_element_list();
      in_.expect(end);
    } else if (!in_.skip_past(end)) {
      in_.fail(fmt::format("cut off: {} has no end; export or copy the file again", excerpt(section)));
    }
  }

  // A count or a tag.
  std::uint64_t size() { return wide_sizes_ ? in_.value<std::uint64_t>() : in_.value<std::uint32_t>(); }

  // In format 2.2 it has a line of text to itself, even in a binary file.
  std::uint64_t list_length() {
    const auto count = in_.spelled<std::uint64_t>();
    in_.rest_of_line();
    return count;
  }

  void check_nodes(std::uint64_t count) const {
    in_.check_count(count, "nodes", kMaxMeshVertices - nodes_.size(), sizeof "1 0 0 0");
  }

  void add_tag(std::uint64_t tag) {
    if (nodes_.try_emplace(tag, static_cast<std::int32_t>(nodes_.size())).second) return;
    in_.fail(fmt::format("node {} is given twice; export the file again", tag));
  }

  void read_node_list(bool parametric) {
    const std::uint64_t count = list_length();
    check_nodes(count);
    for (std::uint64_t node = 0; node < count; ++node) {
      add_tag(size());
      mesh_.positions.push_back(in_.point<double>());
      if (!parametric) continue;
      const auto dimension = in_.value<std::int32_t>();
      in_.value<std::int32_t>();  // the entity
      // In this format, a node inside a volume has no parameters.
      for (int k = 0; dimension < 3 && k < dimension; ++k) in_.value<double>();
    }
  }

  void read_element_list() {
    const std::uint64_t count = list_length();
    in_.check_count(count, "elements", kMaxMeshFaces, sizeof "1 1 0 1");
    for (std::uint64_t done = 0; done < count;) {
      if (!in_.is_binary()) size();  // the element's tag
      const auto type = in_.value<std::int32_t>();
      // Binary elements come in runs that share a header, and each has its tag ahead of its labels.
      const std::uint64_t run = in_.is_binary() ? size() : 1;
      const std::uint64_t labels = size() + (in_.is_binary() ? 1 : 0);
      for (std::uint64_t element = 0; element < run; ++element, ++done) {
        for (std::uint64_t label = 0; label < labels; ++label) in_.value<std::int32_t>();
        read_element(type);
      }
    }
  }

  void read_blocks(void (GmshReader::*read_block)()) {
    const std::uint64_t blocks = size();
    for (int skipped = 0; skipped < 3; ++skipped) size();  // the total, and the lowest and highest tag
    for (std::uint64_t block = 0; block < blocks; ++block) (this->*read_block)();
  }

  void read_node_block() {
    const auto dimension = in_.value<std::int32_t>();
    in_.value<std::int32_t>();  // the entity
    const int parameters = in_.value<std::int32_t>() == 0 ? 0 : dimension;
    const std::uint64_t count = size();
    check_nodes(count);
    for (std::uint64_t node = 0; node < count; ++node) add_tag(size());
    for (std::uint64_t node = 0; node < count; ++node) {
      mesh_.positions.push_back(in_.point<double>());
      for (int k = 0; k < parameters; ++k) in_.value<double>();
    }
  }

  void read_element_block() {
    for (int skipped = 0; skipped < 2; ++skipped) in_.value<std::int32_t>();  // the entity and its dimension
    const auto type = in_.value<std::int32_t>();
    const std::uint64_t count = size();
    in_.check_count(count, "elements", kMaxMeshFaces, sizeof "1 1");
    for (std::uint64_t element = 0; element < count; ++element) {
      size();  // its tag
      read_element(type);
    }
  }

  void read_element(int type) {
    if (type < 1 || type >= std::ssize(kNodeCounts)) {
      in_.fail(fmt::format("it has elements of type {}; mesh it with tetrahedra of the first or second order", type));
    }
    int left = kNodeCounts[type];
    if (std::ranges::count(kTetrahedronTypes, type) > 0) {
      add_tetrahedron({node(), node(), node(), node()});
      left -= 4;
    }
    for (; left > 0; --left) size();
  }

  std::int32_t node() {
    const std::uint64_t tag = size();
    const auto found = nodes_.find(tag);
    if (found == nodes_.end()) in_.fail(fmt::format("an element uses node {}, which is not listed; export again", tag));
    return found->second;
  }

  // Format 2.2 lists an element once for each physical group that it is in.
  void add_tetrahedron(const std::array<std::int32_t, 4>& corners) {
    std::array<std::int32_t, 4> sorted = corners;
    std::ranges::sort(sorted);
    if (seen_.insert(sorted).second) mesh_.tetrahedra.push_back(corners);
  }

  Scanner in_;
  bool in_blocks_ = false;  // format 4.1
  bool wide_sizes_ = false;
  TetMesh mesh_;
  std::unordered_map<std::uint64_t, std::int32_t> nodes_;  // by tag
  std::set<std::array<std::int32_t, 4>> seen_;
};

}  // namespace

TetMesh parse_gmsh(std::string_view bytes, std::string_view name) {
  TetMesh mesh = GmshReader(bytes, name).read();
  if (!mesh.tetrahedra.empty()) return mesh;
  throw Error(fmt::format(
      "{}: it has no tetrahedra; mesh the volume, as with gmsh -3, and put it in a physical group if there are any",
      name));
}

TetMesh read_gmsh(const std::filesystem::path& file) { return parse_gmsh(read_bytes(file), file.string()); }

}  // namespace sateen

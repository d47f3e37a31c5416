// tinyobjloader is not used here: it takes a malformed number for 0, and "0,5" for 0, without a word, and its
// decimals are not rounded to the nearest double, so a result's meshes would not read back to the same bits.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "host/base/input_limits.h"
#include "host/base/text_file.h"
#include "host/base/words.h"
#include "host/formats/mesh_parsers.h"
#include "host/formats/scanner.h"
#include "host/geometry/polygon.h"
#include "sateen/error.h"

namespace sateen {
namespace {

using Words = std::vector<std::string_view>;

constexpr std::string_view kBlanks = " \t\f\v";
constexpr int kNoUv = -1;
constexpr const char* kUnnamedGroup = "default";
constexpr std::size_t kMaxSkippedKinds = 4;
constexpr std::size_t kFewFaces = 20;  // or vertices: too few to tell what is usual in a file
// Records about shading, which a simulation does not miss.
constexpr auto kCosmeticRecords =
    std::to_array<std::string_view>({"vn", "vc", "s", "mg", "usemtl", "mtllib", "usemap", "maplib"});

// Removes and returns the text before the next separator.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

// A '#' straight after a decimal point starts no comment: "1.#IND" is how old Windows programs print a NaN.
std::string_view without_comment(std::string_view line) {
  const std::size_t hash = line.find('#');
  return hash != std::string_view::npos && line.substr(0, hash).ends_with("1.") ? line : line.substr(0, hash);
}

// Adds a line's words, and says whether a backslash carries the record on to the next line.
bool append_words(std::string_view line, Words& words) {
  line = without_comment(line);
  line = line.substr(0, line.find_last_not_of(kBlanks) + 1);
  const bool continued = line.ends_with('\\');
  if (continued) line.remove_suffix(1);
  for (std::size_t start = line.find_first_not_of(kBlanks); start != std::string_view::npos;) {
    const std::size_t end = line.find_first_of(kBlanks, start);
    words.push_back(line.substr(start, end - start));
    start = line.find_first_not_of(kBlanks, end);
  }
  return continued;
}

// Spots "v1.0", "v,1" or a "v" behind an invisible character. To skip such a record would shift every later index.
bool is_garbled_record(std::string_view keyword) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz";
  keyword.remove_prefix(std::min(keyword.find_first_of(kLetters), keyword.size()));
  const std::string_view name = keyword.substr(0, keyword.find_first_not_of(kLetters));
  return name == "v" || name == "vt" || name == "f";
}

// The words after the keyword, as one name.
std::string name_in(const Words& words) {
  std::string name;
  for (std::size_t k = 1; k < words.size(); ++k) name.append(k > 1 ? " " : "").append(words[k]);
  return name;
}

struct Corner {
  int point;
  int uv;
};

struct Face {
  std::size_t first;  // into the list of corners
  std::size_t count;
  int line;
  int group;
};

class ObjReader {
 public:
  ObjReader(std::string name, std::vector<std::string>& warnings) : name_(std::move(name)), warnings_(&warnings) {}

  Mesh read(std::string_view text) && {
    const bool ends_in_a_line = !text.ends_with('\n');
    Words words;
    for (int lines_read = 0; !text.empty(); words.clear()) {
      line_ = ++lines_read;
      while (append_words(take_until(text, '\n'), words)) ++lines_read;
      if (!words.empty()) read_record(words);
    }
    if (mesh_.points.empty()) throw Error(name_ + ": the file has no vertices (\"v x y z\"); export the mesh as OBJ");
    // Faces wait until now because they may name vertices that come after them.
    const int last_line = line_;
    const bool with_uvs = keep_uvs();
    for (const Face& face : faces_) add_triangles(face, with_uvs);
    line_ = last_line;
    check_whole(ends_in_a_line);
    if (!with_uvs) mesh_.uvs.clear();
    if (!has_groups_) {
      mesh_.group_names.clear();
      mesh_.triangle_groups.clear();
    }
    return std::move(mesh_);
  }

 private:
  [[noreturn]] void fail(std::string_view problem) const {
    throw Error(fmt::format("{}:{}: {}", name_, line_, problem));
  }
  void warn(std::string_view oddity) { warnings_->push_back(fmt::format("{}:{}: {}", name_, line_, oddity)); }

  void check_room(std::size_t count, std::size_t limit, std::string_view things) const {
    if (count > limit) fail(fmt::format("the mesh is over the limit of {} {}; use a coarser one", limit, things));
  }

  void read_record(const Words& words) {
    const std::string keyword = lower_case(words[0]);
    if (keyword == "v") {
      read_point(words);
    } else if (keyword == "vt") {
      read_uv(words);
    } else if (keyword == "f") {
      read_face(words);
    } else if (keyword == "g") {
      group_ = name_in(words);
      faces_before_group_ = faces_.size();
    } else if (keyword == "o") {
      object_ = name_in(words);
      // Some programs write an object's group just before it.
      if (faces_.size() > faces_before_group_) group_.clear();
    } else if (std::ranges::find(kCosmeticRecords, keyword) == kCosmeticRecords.end()) {
      skip_record(keyword);
    }
  }

  void skip_record(const std::string& keyword) {
    if (is_garbled_record(keyword)) {
      fail(fmt::format(
          R"("{}" is not an OBJ keyword; write "v x y z" or "f a b c" with spaces, or start a comment with #)",
          excerpt(keyword)));
    }
    if (skipped_.size() < kMaxSkippedKinds && skipped_.insert(keyword).second) {
      warn(fmt::format("\"{}\" records are skipped; only vertices, UVs and faces are read", excerpt(keyword)));
    }
  }

  [[nodiscard]] double number(std::string_view word) const {
    double value = 0;
    if (parse_whole(word, value) && std::abs(value) <= std::numeric_limits<float>::max()) return value;
    fail(number_problem(word));
  }

  // A weight or a colour may follow the position.
  void read_point(const Words& words) {
    const std::size_t count = words.size() - 1;
    std::array<double, 3> position{};
    for (std::size_t k = 0; k < count; ++k) {
      const double value = number(words[k + 1]);
      if (k < position.size()) position[k] = value;
    }
    if (count < 3 || count == 5 || count > 7) fail(fmt::format("a vertex has {} numbers; write \"v x y z\"", count));
    mesh_.points.push_back({position[0], position[1], position[2]});
    check_room(mesh_.points.size(), kMaxMeshVertices, "vertices");
  }

  void read_uv(const Words& words) {
    if (words.size() < 2) fail("a UV has no numbers; write \"vt u v\"");
    mesh_.uvs.push_back({number(words[1]), words.size() > 2 ? number(words[2]) : 0});
  }

  // A negative index counts back from the `defined` entries read so far.
  [[nodiscard]] int index(std::string_view word, std::size_t defined) const {
    int value = 0;
    if (!parse_whole(word, value) || value == 0) {
      fail(fmt::format("\"{}\" is not an index; OBJ counts in whole numbers from 1", excerpt(word)));
    }
    if (value > 0) return value - 1;
    const std::int64_t from_start = static_cast<std::int64_t>(defined) + value;
    if (from_start < 0) fail(fmt::format("index {} counts back too far; only {} come before it", value, defined));
    return static_cast<int>(from_start);
  }

  int current_group() {
    const std::string& name = group_.empty() ? object_ : group_;
    has_groups_ |= !name.empty();
    const auto [entry, is_new] =
        groups_.try_emplace(name.empty() ? kUnnamedGroup : name, static_cast<int>(groups_.size()));
    if (is_new) mesh_.group_names.push_back(entry->first);
    return entry->second;
  }

  void read_face(const Words& words) {
    const std::size_t count = words.size() - 1;
    faces_.push_back({corners_.size(), count, line_, current_group()});
    for (std::size_t k = 1; k <= count; ++k) {
      std::string_view rest = words[k];
      const int point = index(take_until(rest, '/'), mesh_.points.size());
      const std::string_view uv = take_until(rest, '/');
      corners_.push_back({point, uv.empty() ? kNoUv : index(uv, mesh_.uvs.size())});
    }
    if (count < 3 || count > kMaxCorners) fail(corner_count_problem(count));
    check_room(faces_.size(), kMaxMeshFaces, "faces");
  }

  [[nodiscard]] std::span<const Corner> corners_of(const Face& face) const {
    return std::span(corners_).subspan(face.first, face.count);
  }

  bool keep_uvs() {
    const auto lacks_uv = [](const Corner& corner) { return corner.uv == kNoUv; };
    if (std::ranges::all_of(corners_, lacks_uv)) return false;
    const auto bare = std::ranges::find_if(
        faces_, [&](const Face& face) { return mesh_.uvs.empty() || std::ranges::any_of(corners_of(face), lacks_uv); });
    if (bare == faces_.end()) return true;
    line_ = bare->line;
    warn("this face has no UVs, so the mesh is read without any; unwrap every face to keep them");
    return false;
  }

  [[nodiscard]] double longest_side(const Face& face) const {
    const std::span<const Corner> corners = corners_of(face);
    double longest = 0;
    for (std::size_t from = 0, to = corners.size() - 1; from < corners.size(); to = from++) {
      longest = std::max(longest, norm(mesh_.points[corners[to].point] - mesh_.points[corners[from].point]));
    }
    return longest;
  }

  // A face that has lost the end of its last corner lacks a UV there, or reaches across the mesh.
  [[nodiscard]] bool is_last_face_broken() const {
    if (faces_.size() < 2 || faces_.back().line != line_) return false;
    if (corners_.back().uv == kNoUv && corners_[corners_.size() - 2].uv != kNoUv) return true;
    double longest = 0;
    for (const Face& face : std::span(faces_).first(faces_.size() - 1)) longest = std::max(longest, longest_side(face));
    return faces_.size() > kFewFaces && longest_side(faces_.back()) > 3 * longest;
  }

  // OBJ has no end mark. Programs end their last line, but people who type a file may not.
  void check_whole(bool ends_in_a_line) {
    std::vector<bool> used(mesh_.points.size());
    for (const Corner& corner : corners_) used[corner.point] = true;
    const auto unused = static_cast<std::size_t>(std::ranges::count(used, false));
    const bool lacks_faces = !faces_.empty() && used.size() > kFewFaces && 2 * unused > used.size();
    const std::string lack = fmt::format("{} of its {} vertices are in no face", unused, used.size());
    if (ends_in_a_line && (lacks_faces || is_last_face_broken())) {
      fail(fmt::format("cut off: it ends within a line, and {}; export or copy the file again",
                       lacks_faces ? lack : "that face is broken"));
    }
    if (lacks_faces) warn(lack + "; if the file was cut short, export or copy it again");
  }

  void check_index(int index, std::size_t count, std::string_view kind) const {
    if (std::cmp_less(index, count)) return;
    fail(fmt::format("a face uses {} {}, but the file has {}; correct the index, or export the mesh again", kind,
                     index + 1, count));
  }

  void add_triangles(const Face& face, bool with_uvs) {
    line_ = face.line;
    const std::span<const Corner> corners = corners_of(face);
    std::vector<Vec3d> outline;
    outline.reserve(corners.size());
    for (const Corner& corner : corners) {
      check_index(corner.point, mesh_.points.size(), "vertex");
      if (with_uvs) check_index(corner.uv, mesh_.uvs.size(), "UV");
      outline.push_back(mesh_.points[corner.point]);
    }
    for (const auto& [a, b, c] : triangulate(outline)) {
      mesh_.triangles.push_back({corners[a].point, corners[b].point, corners[c].point});
      mesh_.triangle_groups.push_back(face.group);
      if (with_uvs) mesh_.uv_triangles.push_back({corners[a].uv, corners[b].uv, corners[c].uv});
    }
  }

  std::string name_;
  std::vector<std::string>* warnings_;
  int line_ = 0;
  Mesh mesh_;
  std::vector<Corner> corners_;
  std::vector<Face> faces_;
  std::set<std::string> skipped_;
  std::string group_, object_;
  std::size_t faces_before_group_ = 0;
  std::map<std::string, int> groups_;
  bool has_groups_ = false;
};

}  // namespace

Mesh parse_obj(std::string_view bytes, const std::string& name, std::vector<std::string>& warnings) {
  return ObjReader(name, warnings).read(decode_text(bytes, name));
}

}  // namespace sateen

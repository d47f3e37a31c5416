// The animated .glb. What deforms has a morph target for each frame after the first, and the rest has keyed poses.
#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "host/results/export/formats.h"
#include "host/results/export/glb_file.h"
#include "host/results/export/glb_layout.h"
#include "host/results/export/glb_materials.h"
#include "host/results/frame_files.h"
#include "sateen/error.h"

namespace sateen::formats {
namespace {

using Json = GlbFile::Json;
using Use = GlbFile::Use;
using Floats = std::vector<float>;

// The weights are frames times targets. Past the first number they are stored sparsely, which not all readers take,
// and past the second they cannot be counted in 32 bits.
constexpr int kMostDenseFrames = 1000;
constexpr int kMostFrames = 65536;
constexpr std::array<int, 3> kModeOfKind{4, 1, 0};  // triangles, lines, points

// x, y, z, w, of unit length.
Floats rotation_of(const Quaternion& turn) {
  const double scale = 1 / std::sqrt(turn.w * turn.w + dot(turn.axis, turn.axis));
  Floats values = coordinates_of(std::array{scale * turn.axis});
  values.push_back(static_cast<float>(scale * turn.w));
  return values;
}

Floats difference(Floats values, const Floats& base) {
  std::ranges::transform(values, base, values.begin(), std::minus{});
  return values;
}

// Each actor's node and mesh have its index. A mesh has a primitive for each look, and they share its vertices.
class GlbExport {
 public:
  GlbExport(Footage& footage, const std::filesystem::path& target)
      : footage_(footage), file_(target), materials_(file_, document_) {}

  void write() {
    for (const Actor& actor : footage_.actors()) add_actor(actor);
    if (footage_.frame_count() > 1) add_animation();
    add_root();
    document_["asset"] = {{"version", "2.0"}, {"generator", "Sateen " SATEEN_VERSION}};
    file_.write(std::move(document_));
  }

 private:
  struct Shown {
    const Actor* actor;
    GlbLayout layout;
    Floats positions;  // at the first frame
    Floats normals;    // empty but for a surface
  };

  int add_held(const Floats& values, int width, Use use) {
    return file_.add_floats(values.size() / width, width, use, [values] { return values; });
  }

  void add_actor(const Actor& actor) {
    const Part& part = actor.part;
    const std::size_t index = shown_.size();
    Shown& shown = shown_.emplace_back(Shown{&actor, GlbLayout(actor), {}, {}});
    shown.positions = shown.layout.positions(part.mesh.points);
    Json attributes{{"POSITION", add_held(shown.positions, 3, Use::kPositions)}};
    if (part.kind == Part::Kind::kSurface) {
      shown.normals = shown.layout.normals(part.mesh.points);
      attributes["NORMAL"] = add_held(shown.normals, 3, Use::kAttribute);
    } else {
      attributes["_RADIUS"] = add_held(part.strands.radii, 1, Use::kAttribute);
    }
    if (!shown.layout.uvs().empty()) attributes["TEXCOORD_0"] = add_held(shown.layout.uvs(), 2, Use::kAttribute);
    if (!shown.layout.atlas().empty()) attributes["TEXCOORD_1"] = add_held(shown.layout.atlas(), 2, Use::kAttribute);
    document_["meshes"].push_back({{"name", part.name}, {"primitives", primitives_of(shown, attributes)}});

    Json& node = document_["nodes"].emplace_back(Json{{"name", part.name}, {"mesh", index}});
    if (actor.deforms) return;
    const Pose pose = footage_.pose(actor, footage_.first_frame());
    node["translation"] = coordinates_of({&pose.position, 1});
    node["rotation"] = rotation_of(pose.rotation);
  }

  Json primitives_of(const Shown& shown, const Json& attributes) {
    const Part& part = shown.actor->part;
    std::map<int, std::vector<std::uint32_t>> by_look;
    const std::vector<std::uint32_t>& all = shown.layout.indices();
    for (std::size_t corner = 0; corner < all.size(); ++corner)
      by_look[part.looks.index(corner / 3)].push_back(all[corner]);
    if (all.empty()) by_look[-1] = {};
    Json primitives = Json::array();
    for (const auto& [look, indices] : by_look) {
      const int material = look < 0 ? materials_.add(part.name, {part.colour})
                                    : materials_.add(fmt::format("{}.look_{}", part.name, look), part.looks.list[look]);
      Json& primitive = primitives.emplace_back(Json{
          {"attributes", attributes}, {"material", material}, {"mode", kModeOfKind.at(static_cast<int>(part.kind))}});
      if (!indices.empty()) primitive["indices"] = file_.add_indices(indices);
    }
    return primitives;
  }

  // glTF has y up. A turn of the root says so, and leaves the numbers as they are.
  void add_root() {
    Json root{{"name", "sateen"}};
    for (std::size_t index = 0; index < shown_.size(); ++index) root["children"].push_back(index);
    constexpr double kHalf = std::numbers::sqrt2 / 2;
    if (footage_.scene().up == Axis::kZ) root["rotation"] = {-kHalf, 0, 0, kHalf};
    document_["nodes"].push_back(root);
    document_["scenes"] = {{{"nodes", {shown_.size()}}}};
    document_["scene"] = 0;
  }

  void add_animation() {
    Floats times(footage_.frame_count());
    for (int key = 0; key < std::ssize(times); ++key) times[key] = static_cast<float>(key / footage_.scene().time.fps);
    times_ = add_held(times, 1, Use::kTimes);
    // Frame by frame, so that each is read once a pass.
    for (int frame = footage_.first_frame() + 1; frame <= footage_.last_frame(); ++frame) {
      for (std::size_t index = 0; index < shown_.size(); ++index) {
        if (shown_[index].actor->deforms) add_target(index, frame);
      }
    }
    const int weights = add_weights();
    for (std::size_t index = 0; index < shown_.size(); ++index) {
      if (shown_[index].actor->deforms) add_channel(index, "weights", weights);
      if (shown_[index].actor->moves) add_poses(index);
    }
  }

  void add_target(std::size_t index, int frame) {
    const Shown& shown = shown_[index];
    Json target;
    target["POSITION"] = file_.add_floats(shown.layout.size(), 3, Use::kPositions, [this, &shown, frame] {
      return difference(shown.layout.positions(footage_.points(*shown.actor, frame)), shown.positions);
    });
    if (!shown.normals.empty()) {
      target["NORMAL"] = file_.add_floats(shown.layout.size(), 3, Use::kAttribute, [this, &shown, frame] {
        return difference(shown.layout.normals(footage_.points(*shown.actor, frame)), shown.normals);
      });
    }
    Json& mesh = document_["meshes"][index];
    for (Json& primitive : mesh["primitives"]) primitive["targets"].push_back(target);
    mesh["extras"]["targetNames"].push_back(fmt::format("frame_{}", frame));
  }

  // At each key, that frame's target alone.
  int add_weights() {
    const std::size_t targets = footage_.frame_count() - 1;
    const std::size_t count = (targets + 1) * targets;
    std::vector<std::uint32_t> ones(targets);
    for (std::size_t target = 0; target < targets; ++target) ones[target] = (target + 1) * targets + target;
    if (footage_.frame_count() > kMostDenseFrames) return file_.add_sparse_ones(count, ones);
    Floats weights(count);
    for (const std::uint32_t place : ones) weights[place] = 1;
    return add_held(weights, 1, Use::kAnimation);
  }

  void add_poses(std::size_t index) {
    std::vector<Vec3d> places;
    Floats turns;
    Quaternion last;
    for (int frame = footage_.first_frame(); frame <= footage_.last_frame(); ++frame) {
      const auto [turn, place] = footage_.pose(*shown_[index].actor, frame);
      // Of a rotation's two quaternions, the one nearer the last, or a player may go the long way round.
      last = turn.w * last.w + dot(turn.axis, last.axis) < 0 ? Quaternion{-turn.w, -turn.axis} : turn;
      places.push_back(place);
      std::ranges::copy(rotation_of(last), std::back_inserter(turns));
    }
    add_channel(index, "translation", add_held(coordinates_of(places), 3, Use::kAnimation));
    add_channel(index, "rotation", add_held(turns, 4, Use::kAnimation));
  }

  void add_channel(std::size_t node, const char* path, int values) {
    Json& animation = document_["animations"][0];
    animation["name"] = "simulation";
    animation["samplers"].push_back({{"input", times_}, {"output", values}, {"interpolation", "LINEAR"}});
    const std::size_t sampler = animation["samplers"].size() - 1;
    animation["channels"].push_back({{"sampler", sampler}, {"target", {{"node", node}, {"path", path}}}});
  }

  Footage& footage_;
  GlbFile file_;
  Json document_;
  GlbMaterials materials_;
  std::vector<Shown> shown_;
  int times_ = -1;
};

}  // namespace

Exported to_glb(const Request& request) {
  Footage footage(request.result, request.options.frame);
  if (footage.frame_count() > kMostFrames) {
    throw Error(
        fmt::format("{}: {} frames are more than the {} that a .glb file can hold; export them as USD or OBJ frames",
                    request.target.string(), footage.frame_count(), kMostFrames));
  }
  if (footage.actors().empty())
    throw Error(fmt::format("{} has no triangle, strand or particle to export", request.result.string()));
  GlbExport(footage, request.target).write();
  return {fmt::format("wrote {} in {}", footage.frames_in_words(), request.target.string())};
}

}  // namespace sateen::formats

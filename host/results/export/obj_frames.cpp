// Frames as OBJ files.
#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "host/formats/obj.h"
#include "host/results/export/footage.h"
#include "host/results/export/formats.h"
#include "host/results/safekeeping.h"

namespace sateen::formats {
namespace {

namespace fs = std::filesystem;

constexpr int kFloatDigits = 9;  // the fewest that give every float32 back
constexpr std::size_t kLeastNameDigits = 4;
constexpr std::string_view kFirstLine = "# exported by Sateen";

std::string obj_text(const Mesh& mesh) {
  std::ostringstream text;
  text << kFirstLine << '\n';
  write_obj(text, mesh, kFloatDigits);
  return std::move(text).str();
}

std::string strand_records(const std::vector<Actor>& actors) {
  std::string text;
  for (const Actor& actor : actors) {
    const Part& part = actor.part;
    if (part.kind == Part::Kind::kSurface) continue;
    text += fmt::format("g {}\n", part.name);
    for (const auto& [a, b] : part.strands.segments) {
      text += fmt::format("l {} {}\n", part.vertices[a] + 1, part.vertices[b] + 1);
    }
    if (part.kind != Part::Kind::kParticles) continue;
    for (const int vertex : part.vertices) text += fmt::format("p {}\n", vertex + 1);
  }
  return text;
}

std::string cloth_text(Footage& footage, int frame) {
  return obj_text(footage.cloth(frame)) + strand_records(footage.actors());
}

// Those that move or deform, or else the others, as one mesh with a group each.
Mesh colliders_at(Footage& footage, int frame, bool moving) {
  Mesh all;
  for (const Actor& actor : footage.actors()) {
    if (actor.collider < 0 || (actor.moves || actor.deforms) != moving) continue;
    const int first = static_cast<int>(all.points.size());
    const Pose pose = footage.pose(actor, frame);
    for (const Vec3d& point : footage.points(actor, frame)) all.points.push_back(transformed(pose, point));
    for (const auto& [a, b, c] : actor.part.mesh.triangles) all.triangles.push_back({first + a, first + b, first + c});
    all.triangle_groups.resize(all.triangles.size(), static_cast<int>(all.group_names.size()));
    all.group_names.push_back(actor.part.name);
  }
  return all;
}

bool is_exported_frame(const fs::directory_entry& entry) {
  const std::string name = entry.path().filename();
  if (!entry.is_regular_file() || !(name == "still.obj" || (name.starts_with("frame_") && name.ends_with(".obj")))) {
    return false;
  }
  std::string start(kFirstLine.size(), ' ');
  std::ifstream(entry.path()).read(start.data(), std::ssize(start));
  return start == kFirstLine;
}

// Those of an earlier export would be played as part of this one, if that is shorter or is stopped.
void remove_frames(const fs::path& folder) {
  if (!fs::is_directory(folder)) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (is_exported_frame(entry)) fs::remove(entry.path());
  }
}

}  // namespace

Exported to_obj_file(const Request& request) {
  const int frame = request.options.frame ? *request.options.frame : Result(request.result).last_frame();
  Footage footage(request.result, frame);
  replace_file(request.target, cloth_text(footage, frame));
  return {fmt::format("wrote frame {} in {}", frame, request.target.string())};
}

Exported to_obj_frames(const Request& request) {
  Footage footage(request.result, request.options.frame);
  const fs::path colliders = request.target / "colliders";
  if (!request.options.frame) {
    for (const fs::path& folder : {request.target, colliders}) remove_frames(folder);
  }
  const auto write = [&](const fs::path& file, const std::string& text) {
    std::error_code error;
    fs::create_directories(file.parent_path(), error);
    if (error) throw_write_error(file.parent_path(), error);
    require_spared(file);
    replace_file(file, text);
  };
  const std::size_t digits = std::max(kLeastNameDigits, std::to_string(footage.end_of_result()).size());
  for (int frame = footage.first_frame(); frame <= footage.last_frame(); ++frame) {
    const std::string name = fmt::format("frame_{:0{}}.obj", frame, digits);
    write(request.target / name, cloth_text(footage, frame));
    const Mesh moving = colliders_at(footage, frame, true);
    if (!moving.points.empty()) write(colliders / name, obj_text(moving));
  }
  const Mesh still = colliders_at(footage, footage.first_frame(), false);
  if (!still.points.empty()) write(colliders / "still.obj", obj_text(still));
  return {fmt::format("wrote {} in {}", footage.frames_in_words(), request.target.string())};
}

}  // namespace sateen::formats

#include "host/results/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>
#include <regex>

#include "host/scene/file/scene_format.h"

namespace sateen {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

Json json_of(const Vec3d& vector) { return {vector.x, vector.y, vector.z}; }

Json settings_json(const SceneDescription& scene, const WorldReport& world) {
  return {{"fps", scene.time.fps},
          {"frames", scene.time.frames},
          {"self_contact", kSelfContactNames[static_cast<int>(scene.solver.self_contact)]},
          {"quality", kQualityNames[static_cast<int>(scene.solver.quality)]},
          {"substeps", world.substeps},
          {"most_substeps", world.most_substeps},
          {"iterations", world.iterations}};
}

// All that depends on how the scene was run, and not on the scene alone.
Json time_json(const RunLog& log) {
  const std::vector<double>& frames = log.frame_seconds;
  const double total = std::accumulate(frames.begin(), frames.end(), 0.0);
  Json stages = Json::object();
  for (const StageTime& stage : log.stages) stages[stage.name] = stage.seconds;
  return {{"setup", log.setup_seconds},
          {"simulation", total},
          {"per_frame", frames.empty() ? 0 : total / static_cast<double>(frames.size())},
          {"slowest_frame", frames.empty() ? 0 : std::ranges::max(frames)},
          {"stages", stages},
          {"memory", log.memory}};
}

Json work_json(const RunLog& log) {
  const WorldReport& world = log.world;
  return {{"vertex_updates", world.vertex_updates}, {"retries", world.retries},     {"residual", world.residual},
          {"most_residual", world.most_residual},   {"tolerance", world.tolerance}, {"colours", world.colours},
          {"patch_levels", world.patch_levels}};
}

Json last_frame_json(const WorldReport& world) {
  return {{"at_rest", world.at_rest},
          {"top_speed", world.top_speed},
          {"kinetic_energy", world.kinetic_energy},
          {"contacts", world.contacts},
          {"layer_contacts", world.self_contacts},
          {"particle_pairs", world.particle_pairs},
          {"contact_force", json_of(world.contact_force)}};
}

Json crossings_json(const Crossings& crossings) {
  return {{"self", crossings.self}, {"colliders", crossings.with_colliders()}, {"per_collider", crossings.colliders}};
}

Json untangling_json(const Untangling& untangling) {
  return {{"crossings_before", untangling.crossings_before},
          {"crossings_after", untangling.crossings_after},
          {"pieces_lifted", untangling.pieces_lifted},
          {"most_moved", untangling.most_moved},
          {"rounds", untangling.rounds}};
}

Json conflicts_json(const WorldReport& world) {
  Json first = Json::array();
  for (const Conflict& conflict : world.conflicts) {
    first.push_back({{"frame", conflict.frame},
                     {"with", conflict.with_cloth ? "cloth" : "collider"},
                     {"vertex", conflict.vertex},
                     {"position", json_of(conflict.position)}});
  }
  return {{"frames", world.conflict_frames}, {"first", first}};
}

bool stays_inside(const fs::path& file) {
  return !file.empty() && file.is_relative() && std::ranges::count(file, fs::path("..")) == 0;
}

// Whether what is left of it is how a report starts, and it lies beside a last frame.
bool is_cut_report(const fs::path& folder) {
  const std::string start = fmt::format("{{\n  \"version\": {},\n  \"sateen\"", kResultVersion);
  std::string text(start.size(), '\0');
  std::ifstream stream(folder / kReportFile, std::ios::binary);
  text.resize(stream.read(text.data(), std::ssize(text)).gcount());
  return start.starts_with(text) && fs::exists(folder / kFinalFile);
}

// Those in a folder that have the names of a run's or a drape's.
std::vector<std::string> usual_files(const fs::path& folder) {
  static const std::regex kNames(
      R"((frames|final|triangles|segments|radii|colliders|box|panel|strain|body_distance|ease|atlas|look)\.npy|)"
      R"((warp_strain|weft_strain|tension|pressure)\.npy|final\.obj|(fit|looks)\.json|)"
      R"((report|scene|garments)\.json|checkpoint\.bin|(front|back)\.png|meshes/(cloth|collider)_\d+[^/]*|inputs/[^/]+)");
  std::vector<std::string> files;
  const bool is_drape = fs::exists(folder / "garments.json");
  for (const char* below : {"", "meshes", "inputs"}) {
    if (below == std::string_view("inputs") && !is_drape) continue;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / below, ignored)) {
      const std::string name = (below / entry.path().filename()).generic_string();
      if (std::regex_match(name, kNames) && (is_drape || !name.ends_with(".png"))) files.push_back(name);
    }
  }
  return files;
}

}  // namespace

std::string report_json(const SceneDescription& scene, const RunLog& log, const Report& report) {
  const Json json{{"version", kResultVersion},
                  {"sateen", SATEEN_VERSION},
                  {"status", report.status},
                  {"warnings", report.warnings},
                  {"device", log.device},
                  {"frames", report.frames},
                  {"vertices", report.vertices},
                  {"triangles", report.triangles},
                  {"settings", settings_json(scene, log.world)},
                  {"time", time_json(log)},
                  {"work", work_json(log)},
                  {"last_frame", last_frame_json(log.world)},
                  {"strain", {{"max", report.strain.max}, {"p99", report.strain.p99}, {"mean", report.strain.mean}}},
                  {"crossings", crossings_json(report.last_crossings)},
                  {"crossings_at_start", crossings_json(report.first_crossings)},
                  {"untangling", untangling_json(log.world.untangling)},
                  {"conflicts", conflicts_json(log.world)},
                  {"first_bad_frame", log.world.lapse ? Json(log.world.lapse->frame) : Json()},
                  {"held_back", log.world.held_back},
                  {"files", report.files}};
  // Warnings quote file names, which need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::optional<ReportSummary> read_report(const fs::path& folder) {
  std::error_code ignored;
  if (!fs::is_regular_file(folder / kReportFile, ignored)) return std::nullopt;
  try {
    const Json json = Json::parse(std::ifstream(folder / kReportFile));
    if (!json.contains("sateen")) return std::nullopt;
    ReportSummary summary{json.at("version").get<int>(), json.at("status").get<std::string>(), {}};
    for (const Json& file : json.at("files")) {
      if (stays_inside(file.get<std::string>())) summary.files.push_back(file.get<std::string>());
    }
    return summary;
  } catch (const Json::exception&) {
    return is_cut_report(folder) ? std::optional(ReportSummary{kResultVersion, kStatusDamaged, usual_files(folder)})
                                 : std::nullopt;
  }
}

}  // namespace sateen

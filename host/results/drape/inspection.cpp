#include "host/results/drape/inspection.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "host/results/conclusion.h"
#include "host/results/frame_files.h"
#include "host/scene/placement.h"

namespace sateen {
namespace {

using Json = nlohmann::ordered_json;

constexpr double kTornPattern = 5;  // resolutions
constexpr double kTornMesh = 3;     // times the longest edge that it was given with
constexpr double kMostOverstretched = 0.1;
constexpr double kMostSlip = 0.15;  // m
constexpr std::array kFaults{kStatusCrossedItself, kStatusCrossedCollider, kStatusTorn,       kStatusOverstretched,
                             kStatusSlidOff,       kStatusOpenSeam,        kStatusDoesNotFit, kStatusMisworn};

// Triangles are wound to face outwards. A panel that the pattern draws from the inside would mirror a texture.
void turn_uvs_outwards(Mesh& mesh) {
  std::vector<double> areas(mesh.group_names.size());
  std::vector<int> panel_of(mesh.uvs.size(), -1);
  for (std::size_t index = 0; index < mesh.uv_triangles.size(); ++index) {
    const auto [a, b, c] = mesh.uv_triangles[index];
    const int panel = panel_of[a] = panel_of[b] = panel_of[c] = mesh.triangle_groups[index];
    const auto from_a = [&, &origin = mesh.uvs[a]](int uv) {
      return Vec3d{mesh.uvs[uv][0] - origin[0], mesh.uvs[uv][1] - origin[1], 0};
    };
    areas[panel] += cross(from_a(b), from_a(c)).z;
  }
  for (std::size_t uv = 0; uv < mesh.uvs.size(); ++uv) {
    if (panel_of[uv] >= 0 && areas[panel_of[uv]] < 0) mesh.uvs[uv][0] = 0 - mesh.uvs[uv][0];
  }
}

// The scene's meshes are at the start, and eased along gathers. These are at the end, and as they were cut.
SceneDescription as_worn(const Drape& drape) {
  SceneDescription scene = drape.scene;
  for (std::size_t index = 0; index < drape.garments.size(); ++index) {
    const DrapedGarment& draped = drape.garments[index];
    Mesh mesh = draped.garment.mesh;
    if (is_from_pattern(draped)) {
      mesh.group_names = draped.garment.panel_names;
      mesh.triangle_groups = draped.garment.panel;
      turn_uvs_outwards(mesh);
    } else if (mesh.group_names.empty()) {
      mesh.group_names = {draped.name};
      mesh.triangle_groups.resize(mesh.triangles.size());
    }
    scene.cloths[index].source.mesh = std::make_shared<const Mesh>(std::move(mesh));
  }
  return scene;
}

Mesh first_frame(const SceneDescription& scene) {
  std::vector<Vec3d> points;
  for (const Cloth& cloth : scene.cloths) std::ranges::copy(placed_points(cloth), std::back_inserter(points));
  return cloth_mesh(scene, coordinates_of(points));
}

// A garment of as_worn(), as it was draped before any motion.
Cloth in_rest_pose(const Drape& drape, Cloth worn) {
  if (!has_moved(drape)) return worn;
  Mesh mesh = *worn.source.mesh;
  mesh.points = placed_points(worn);
  worn.source.mesh = std::make_shared<const Mesh>(std::move(mesh));
  return worn;
}

// The engine's verdicts tell a pinch from a crossing, which the last frame alone cannot.
void judge_frames(const Drape& drape, Inspection& inspection) {
  const auto is_bad = [](const FrameVerdict& verdict) { return verdict.status != WorldStatus::kOk; };
  const std::vector<FrameVerdict>& verdicts = drape.log.verdicts;
  for (const FrameVerdict& verdict : verdicts) {
    if (is_bad(verdict)) inspection.faults.emplace_back(name_of(verdict.status));
  }
  if (const auto bad = std::ranges::count_if(verdicts, is_bad); bad > 0) {
    inspection.report.warnings.push_back(fmt::format(
        "{} of the {} frames cannot be used; the report's drape.motion has their verdicts", bad, verdicts.size()));
  }
}

// Gives the warnings of a run, but for those about its start, which the user did not choose.
void judge_last_stage(const Drape& drape, Report& report) {
  const Crossings first = report.first_crossings;
  report.first_crossings = {0, std::vector<int>(first.colliders.size())};
  conclude(drape.scene, drape.log, report);
  report.first_crossings = first;
}

std::string too_tight(const Ring& ring, const Mesh& worn) {
  std::vector<std::string_view> panels(ring.groups.size());
  std::ranges::transform(ring.groups, panels.begin(),
                         [&](int group) { return std::string_view(worn.group_names[group]); });
  return fmt::format(" does not fit: {:.2f} m up, {:.0f} cm of {} must go round {:.0f} cm, and pull with {:.0f} N/m",
                     ring.level, 100 * ring.cut_length, fmt::join(panels, ", "), 100 * ring.length, ring.tension);
}

bool has_slipped_down(const Slip& slip) { return slip.distance > kMostSlip && slip.drop > kMostSlip / 2; }

// A sewing file's stitches have no numbers of their own.
std::set<std::string> panels_at_open_seams(const DrapedGarment& draped) {
  const Garment& garment = draped.garment;
  std::set<int> uvs;
  for (const int stitch : draped.open_seams) {
    if (stitch < std::ssize(garment.flat_seams))
      uvs.insert(garment.flat_seams[stitch].pairs[0].begin(), garment.flat_seams[stitch].pairs[0].end());
  }
  std::set<std::string> panels;
  for (std::size_t t = 0; t < garment.panel.size(); ++t) {
    if (std::ranges::any_of(garment.mesh.uv_triangles[t], [&](int uv) { return uvs.contains(uv); }))
      panels.insert(garment.panel_names[garment.panel[t]]);
  }
  return panels;
}

void judge_garment(const DrapedGarment& draped, const Mesh& worn, const InspectedGarment& seen, double resolution,
                   Inspection& inspection) {
  const auto warn = [&](const std::string& remark) { inspection.report.warnings.push_back(draped.name + remark); };
  const auto fault = [&](const char* status, const std::string& remark) {
    inspection.faults.emplace_back(status);
    warn(remark);
  };
  if (const Vec3d& shift = draped.shift; norm(shift) > 0) {
    warn(fmt::format(" was shifted by ({:.3g}, {:.3g}, {:.3g}) m to suit the body", shift.x, shift.y, shift.z));
  }
  // Unfinished work is no fault of the garment.
  if (inspection.report.status == kStatusInterrupted) return;
  const double limit = is_from_pattern(draped)
                           ? kTornPattern * resolution
                           : kTornMesh * longest_edge(draped.box_points, draped.garment.mesh.triangles);
  if (seen.longest_edge > limit) {
    fault(kStatusTorn, fmt::format(" is torn: an edge is {:.3g} m long, over {:.3g} m", seen.longest_edge, limit));
  }
  if (!draped.lost_panels.empty()) {
    fault(kStatusSlidOff, fmt::format(" lost its panels {}, which no stitch joins to those that stayed on the body",
                                      fmt::join(draped.lost_panels, ", ")));
  } else if (draped.slid_off) {
    fault(kStatusSlidOff, " slid off the body; it may be too wide, or have nothing to hang from");
  }
  if (seen.slip.distance > kMostSlip) {
    const bool has_dropped = has_slipped_down(seen.slip);
    fault(has_dropped ? kStatusSlidOff : kStatusMisworn,
          fmt::format(" did not stay in place: by the motion's end it has slipped {:.0f} cm {} the body",
                      100 * seen.slip.distance, has_dropped ? "down" : "up or round"));
  }
  if (!draped.open_seams.empty()) {
    fault(kStatusOpenSeam, fmt::format(" has stitches that did not close, {}, by up to {:.3g} m; check where their "
                                       "panels are placed: {}",
                                       Json(draped.open_seams).dump(), draped.widest_seam,
                                       fmt::join(panels_at_open_seams(draped), ", ")));
  }
  if (seen.fit.overstretched >= kMostOverstretched) {
    fault(kStatusDoesNotFit, fmt::format(" does not fit: {:.0f}% of its fabric is stretched by over {:.0f}%",
                                         100 * seen.fit.overstretched, 100 * kOverstretch));
  }
  if (seen.ring && seen.ring->tension > kMostRingTension) fault(kStatusDoesNotFit, too_tight(*seen.ring, worn));
  for (const std::string& remark : draped.misworn) fault(kStatusMisworn, " is not worn as cut: " + remark);
}

std::vector<std::string> gravest_first(const std::vector<std::string>& faults) {
  std::vector<std::string> sorted;
  for (const char* const fault : kFaults) {
    if (std::ranges::count(faults, fault) > 0) sorted.emplace_back(fault);
  }
  return sorted;
}

Json garment_json(const DrapedGarment& draped, const Cloth& cloth, const InspectedGarment& seen) {
  Json panels = Json::object();
  for (const std::string& name : cloth.source.mesh->group_names) {
    const auto own = cloth.panels.find(name);
    panels[name] = own == cloth.panels.end() ? cloth.fabric_name : own->second.name;
  }
  return {{"name", draped.name},
          {"vertices", draped.garment.mesh.points.size()},
          {"triangles", draped.garment.mesh.triangles.size()},
          {"fabric", cloth.fabric_name},
          {"panels", panels},
          {"shift", {draped.shift.x, draped.shift.y, draped.shift.z}},
          {"attempts", draped.attempts},
          {"widest_seam", draped.widest_seam},
          {"open_seams", draped.open_seams},
          {"slid_off", draped.slid_off || has_slipped_down(seen.slip)},
          {"lost_panels", draped.lost_panels},
          {"misworn", draped.misworn},
          {"longest_edge", seen.longest_edge},
          {"overstretched", seen.fit.overstretched},
          {"ring_tension", seen.ring ? seen.ring->tension : 0}};
}

Json motion_json(const Drape& drape, const Inspection& inspection) {
  Json motion{{"lead_in", kLeadInFrames}};
  for (const InspectedGarment& garment : inspection.garments) motion["slip"].push_back(garment.slip.distance);
  for (const auto& [status, findings] : drape.log.verdicts) {
    motion["verdicts"].push_back(name_of(status));
    motion["crossings"].push_back(findings.crossings);
    motion["penetration"].push_back(findings.penetration);
    motion["strain"].push_back(findings.strain);
  }
  return motion;
}

}  // namespace

Inspection inspect(const Drape& drape, double resolution) {
  const SceneDescription worn = as_worn(drape);
  Inspection inspection;
  inspection.cloth = cloth_mesh(worn, drape.positions);
  Report& report = inspection.report;
  report = measure(drape.scene, first_frame(drape.scene), inspection.cloth, drape.scene.time.frames);
  report.warnings = drape.warnings;
  judge_last_stage(drape, report);
  if (const WorldStatus status = drape.log.world.status; status != WorldStatus::kOk) {
    inspection.faults.emplace_back(name_of(status));
  }
  if (report.last_crossings.self > 0) inspection.faults.emplace_back(kStatusCrossedItself);
  std::vector<Slip> slips(drape.garments.size());
  if (has_moved(drape)) {
    judge_frames(drape, inspection);
    slips = slips_of(drape);
  } else if (report.last_crossings.with_colliders() > 0) {
    inspection.faults.emplace_back(kStatusCrossedCollider);
  }
  for (std::size_t index = 0; index < drape.garments.size(); ++index) {
    const Mesh& mesh = *worn.cloths[index].source.mesh;
    const Cloth at_rest = in_rest_pose(drape, worn.cloths[index]);
    Fit fit = measure_fit(worn.cloths[index]);
    if (has_moved(drape)) fit.overstretched = measure_fit(at_rest).overstretched;
    inspection.garments.push_back(
        {std::move(fit), longest_edge(mesh.points, mesh.triangles), tightest_ring(at_rest), slips[index]});
    judge_garment(drape.garments[index], mesh, inspection.garments.back(), resolution, inspection);
  }
  inspection.faults = gravest_first(inspection.faults);
  if (!drape.log.failure.empty() || drape.log.interrupted) return inspection;
  report.status = inspection.faults.empty() ? kStatusOk : inspection.faults.front();
  if (!drape.settled && has_moved(drape)) {
    report.warnings.emplace_back("the cloth did not settle while the body stood still");
  } else if (!drape.settled) {
    report.warnings.push_back(
        fmt::format(R"(the cloth had not settled after {} frames; continue the result with "from")", report.frames));
  }
  return inspection;
}

std::string drape_report_json(const Drape& drape, double resolution, const Inspection& inspection) {
  Json garments = Json::array();
  for (std::size_t index = 0; index < drape.garments.size(); ++index) {
    garments.push_back(garment_json(drape.garments[index], drape.scene.cloths[index], inspection.garments[index]));
  }
  Json times = Json::object();
  for (const StageTime& stage : drape.times) times[stage.name] = stage.seconds;
  Json json = Json::parse(report_json(drape.scene, drape.log, inspection.report));
  json["drape"] = {{"resolution", resolution},
                   {"faults", inspection.faults},
                   {"settled", drape.settled},
                   {"at_rest", drape.log.world.at_rest},
                   {"time", times},
                   {"garments", garments}};
  if (has_moved(drape)) json["drape"]["motion"] = motion_json(drape, inspection);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace sateen

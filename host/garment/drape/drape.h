// Dresses a body: sews each pattern around it, and lets the outfit settle (docs/drape.md).
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string_view>

#include "host/engine/run_log.h"
#include "host/garment/pattern/garment.h"

namespace sateen {

// A garment as it is given: a pattern, or else a mesh that is already sewn and lies around the body.
struct Wearable {
  std::string name;
  std::optional<Pattern> pattern;
  Mesh mesh;
  NamedFabric fabric;
  std::map<std::string, NamedFabric> panels;  // by the name of a panel, or of a mesh's group
};

// Called before a stage's first frame, with frame 0, and after each. Returning false interrupts the drape.
using DrapeWatcher = std::function<bool(std::string_view stage, const SceneDescription& scene,
                                        std::span<const float> positions, int frame)>;

// The last stage, which runs once.
inline constexpr std::string_view kSettlingStage = "settling";

class Pack;

struct DrapeOptions {
  double resolution = 0.01;                    // m
  std::map<std::string, double> measurements;  // of the body; those that are missing are estimated
  SolverSettings solver;                       // its quality, substeps and iterations
  EngineOptions engine;
  Pack* pack = nullptr;  // if set, its stages run there beside those of other drapes, and its watcher on their threads
  DrapeWatcher watcher;
};

struct DrapedGarment {
  std::string name;
  Garment garment;                // sewn, refined and settled. For a given mesh, only `mesh` is set
  std::vector<Vec3d> box_points;  // the same vertices as the pattern places them, with seams at their mean
  Vec3d shift{};                  // m: by which it was moved to suit the body
  int attempts = 0;               // at sewing it
  double widest_seam = 0;         // m: the gap that was left when its seams were welded
  std::vector<int> open_seams;    // stitches that would not close, and were welded across what was in their way
  bool slid_off = false;
  std::vector<std::string> lost_panels;  // those that slid off, if others stayed on
  std::vector<std::string> misworn;      // remarks on panels that are not worn as cut
};

struct Drape {
  std::vector<DrapedGarment> garments;
  SceneDescription scene;             // of the last stage, with a cloth per garment; running it gives `positions`
  std::vector<float> positions;       // of its cloths
  std::vector<float> body_distances;  // m, of each vertex
  RunLog log;                         // of the last stage
  std::vector<StageTime> times;       // of every stage
  bool settled = false;               // the last stage ended calm
  std::vector<std::string> warnings;
};

// Garments go innermost first. The body is in metres, with y up, and faces +z. Throws Error for bad input.
Drape drape(const std::vector<Wearable>& outfit, const MeshSource& body, const DrapeOptions& options);

}  // namespace sateen

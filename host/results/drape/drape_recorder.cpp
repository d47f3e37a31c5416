#include "host/results/drape/drape_recorder.h"

#include <oneapi/tbb/task_arena.h>

#include <sstream>

#include "host/base/text_file.h"
#include "host/base/thread_count.h"
#include "host/formats/obj.h"
#include "host/garment/cad/sewing_file.h"
#include "host/geometry/mesh_repair.h"
#include "host/results/drape/inspection.h"
#include "host/results/drape/stored_drape.h"
#include "host/results/drape/stored_looks.h"
#include "host/results/fit/fit_files.h"
#include "host/results/frame_files.h"
#include "host/results/portrait.h"
#include "host/results/render/png.h"
#include "host/scene/file/scene_writer.h"

namespace sateen {
namespace {

namespace fs = std::filesystem;

// Every drape pays for its pictures, so they are smaller and rougher than an export's.
constexpr render::View kPictureView{.width = 480, .height = 640, .azimuth = 0, .elevation = kFrontView.elevation};
constexpr int kPicturePasses = 8;

void write_poses(const fs::path& file, const SceneDescription& scene) {
  NpyWriter<float> poses(file, {scene.colliders.size(), kPoseSize});
  for (int frame = 0; frame <= scene.time.frames; ++frame) poses.append(poses_at(scene, frame / scene.time.fps));
  poses.close();
}

// As OBJ, in the file's vertex order, and with the map to the garment's order if that differs.
void copy_mesh(const fs::path& file, const fs::path& copy) {
  std::vector<std::string> ignored;
  Mesh mesh = read_mesh(file, ignored);
  std::ostringstream text;
  write_obj(text, mesh, kExactDigits);
  write_text(copy, text.view());
  write_weld_map(copy.parent_path() / copy.stem(), repair_mesh(mesh).weld_map);
}

std::vector<float> strains_of(const Inspection& inspection) {
  std::vector<float> strains;
  for (const InspectedGarment& garment : inspection.garments) {
    strains.insert(strains.end(), garment.fit.strains.begin(), garment.fit.strains.end());
  }
  return strains;
}

void write_pictures(const fs::path& folder, const SceneDescription& scene, const Mesh& cloth,
                    const render::Looks& looks) {
  const double time = scene.time.frames / scene.time.fps;
  std::vector<Pose> poses;
  poses.reserve(scene.colliders.size());
  for (const Collider& collider : scene.colliders) poses.push_back(pose_at(collider, time));
  render::View view = kPictureView;
  for (const char* name : {kFrontFile, kBackFile}) {
    write_file(folder / name,
               render::encode_png(draw_portrait({scene, cloth, poses, time, {}, looks}, view, kPicturePasses)));
    view.azimuth += 180;
  }
}

}  // namespace

DrapeRecorder::DrapeRecorder(const fs::path& folder, bool overwrite, bool with_frames)
    : folder_(folder, overwrite), with_frames_(with_frames) {
  folder_.require_free({kFinalFile, kTrianglesFile, kCollidersFile, kObjFile, kReportFile, kSceneFile, kGarmentsFile,
                        kBoxFile, kPanelFile, kStrainFile, kBodyDistanceFile, kFrontFile, kBackFile, kAtlasFile,
                        "meshes/collider_0.obj"});
  folder_.require_free(fit_files());
  if (with_frames) folder_.require_free({kFramesFile});
}

void DrapeRecorder::add_garment(const Wearable& wearable, const fs::path& file) {
  const std::string mesh = "meshes/cloth_" + std::to_string(garments_++);
  folder_.require_free({mesh + ".obj", mesh + "_rest.obj"});
  if (wearable.pattern) {
    for (const auto& [extension, bytes] : pattern_copies(file, wearable.name)) {
      add_input(fs::path(input_file(wearable.name, true)).replace_extension(extension), bytes);
    }
    return;
  }
  const std::string name = input_file(wearable.name, false);
  folder_.require_free({name});
  copy_mesh(file, folder_.staging() / name);
}

void DrapeRecorder::add_measurements(const fs::path& file) { add_input(kMeasurementsFile, read_text(file)); }

void DrapeRecorder::add_looks(OutfitLooks looks) {
  folder_.require_free(look_files(looks.list));
  looks_ = std::move(looks);
}

void DrapeRecorder::add_input(const std::string& name, std::string_view bytes) {
  folder_.require_free({name});
  write_text(folder_.staging() / name, bytes);
}

void DrapeRecorder::add_frame(std::span<const float> positions) {
  if (!with_frames_) return;
  if (!frames_) frames_.emplace(folder_.staging() / kFramesFile, NpyShape{positions.size() / 3, 3});
  frames_->append(positions);
}

Recording DrapeRecorder::finish(const Drape& drape, double resolution, int threads) {
  const fs::path staging = folder_.staging();
  if (frames_) frames_->close();
  Inspection inspection = inspect(drape, resolution);
  write_scene(drape.scene, staging);
  write_poses(staging / kCollidersFile, drape.scene);
  write_last_frame(staging, inspection.cloth);
  write_garments(staging, drape, inspection.cloth);
  write_array(staging / kStrainFile, strains_of(inspection));
  write_array(staging / kBodyDistanceFile, drape.body_distances);
  write_fit(staging, drape.scene,
            gauge_of(staging, drape.scene).measure(inspection.cloth.points, drape.scene.time.frames));
  write_atlas(staging, atlas_of(drape.scene, inspection.cloth));
  const render::Looks looks = looks_on(drape.scene, looks_);
  write_looks(staging, looks);
  tbb::task_arena(thread_count(threads)).execute([&] {
    write_pictures(staging, drape.scene, inspection.cloth, looks);
  });

  Report& report = inspection.report;
  report.files = folder_.staged_files();
  report.files.emplace_back(kReportFile);
  write_file(staging / kReportFile, drape_report_json(drape, resolution, inspection));
  return {report, folder_.publish(report.status == kStatusInterrupted)};
}

}  // namespace sateen

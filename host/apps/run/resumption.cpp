#include "host/apps/run/resumption.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/apps/run/scene_files.h"
#include "host/base/digest.h"
#include "host/results/safekeeping.h"
#include "sateen/error.h"

namespace sateen {
namespace {

namespace fs = std::filesystem;

// A checkpoint, and the scene and frames beside it.
struct Source {
  fs::path checkpoint;
  SceneFiles scene;
};

// The latest: that of a killed run, or else that of an interrupted result.
std::optional<Source> find_source(const ResultFolder& folder) {
  if (fs::exists(folder.checkpoint())) return Source{folder.checkpoint(), {folder.staging(), folder.staged_files()}};
  for (const fs::path& result : {folder.path(), folder.path() / kStatusInterrupted}) {
    const std::optional<ReportSummary> report = read_report(result);
    if (report && report->status == kStatusInterrupted)
      return Source{result / kCheckpointFile, {result, report->files}};
  }
  return std::nullopt;
}

std::string change_since(const SceneFiles& stored, const ResultFolder& folder, const RunJob& job) {
  return change_of_scene(stored, *job.scene, folder.staging() / ".compared");
}

std::string contents_of(const fs::path& file) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error) throw Error(error.message());
  std::string bytes(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes))) throw Error("it cannot be read");
  return bytes;
}

std::uint64_t digest_of_frames(const fs::path& folder, int last_frame, std::size_t vertices) {
  NpyReader<float> frames(folder / kFramesFile);
  NpyReader<float> poses(folder / kCollidersFile);
  Digest digest;
  for (int frame = 0; frame <= last_frame; ++frame) {
    std::vector<float> row = frames.read(frame);
    row.resize(3 * vertices);
    digest.add(row).add(poses.read(frame));
  }
  return digest.value();
}

RunCheckpoint checked_checkpoint(const Source& source, const ResultFolder& folder, const RunJob& job) {
  try {
    const std::string change = change_since(source.scene, folder, job);
    if (!change.empty()) throw Error("the scene has changed since: " + change);
    RunCheckpoint checkpoint = decode_checkpoint(contents_of(source.checkpoint), job.scene);
    if (checkpoint.scene_digest != source.scene.digest()) {
      throw Error(fmt::format("the {} or the meshes beside it have changed since", kSceneFile));
    }
    if (checkpoint.frames_digest !=
        digest_of_frames(source.scene.folder, checkpoint.frames, vertex_count(*job.scene))) {
      throw Error(fmt::format("the {} or the {} beside it is damaged", kFramesFile, kCollidersFile));
    }
    return checkpoint;
  } catch (const Error& error) {
    refuse_to_resume(source.checkpoint, error.what());
  }
}

// Files of a published result are copied, so that it stays whole until the new one is.
void stage(const Source& source, ResultFolder& folder) {
  std::vector<std::string> kept = source.scene.names;
  kept.insert(kept.end(), {kFramesFile, kCollidersFile});
  if (source.checkpoint == folder.checkpoint()) {
    for (const std::string& file : folder.staged_files()) {
      if (std::ranges::count(kept, file) == 0) fs::remove(folder.staging() / file);
    }
    return;
  }
  folder.start(true);
  for (const std::string& file : kept) {
    const fs::path copy = folder.staging() / file;
    std::error_code error;
    fs::create_directories(copy.parent_path(), error);
    if (!error) fs::copy_file(source.scene.folder / file, copy, error);
    if (error) throw_write_error(copy, error);
  }
}

// Throws if the folder has neither nothing, nor this scene's result, nor a checkpoint of it.
Resumption find_resumption(const ResultFolder& folder, const RunJob& job, const std::optional<Source>& source) {
  const std::optional<ReportSummary> report = read_report(folder.path());
  if (report && report->status != kStatusInterrupted) {
    const std::optional<std::string> damaged =
        report->status == kStatusDamaged ? kReportFile : damaged_file(folder.path(), report->files);
    const std::string change = damaged ? "" : change_since({folder.path(), report->files}, folder, job);
    if (!damaged && change.empty()) return {report, {}, {}};
    if (!source) {
      refuse_to_resume(folder.path(), damaged ? "its " + *damaged + " is missing or cut short"
                                              : "it holds the result of another scene: " + change);
    }
  }
  if (!source) return {};
  return {{}, checked_checkpoint(*source, folder, job), source->checkpoint};
}

}  // namespace

Resumption prepare_folder(ResultFolder& folder, const RunJob& job, std::vector<std::string>& warnings) {
  const std::optional<Source> source = job.resume ? find_source(folder) : std::nullopt;
  Resumption resumption;
  try {
    if (job.resume) resumption = find_resumption(folder, job, source);
  } catch (const Error&) {
    if (!job.overwrite) throw;
    warnings.push_back(fmt::format("what {} holds cannot be resumed, so the run starts anew", folder.path().string()));
  }
  if (source && resumption.checkpoint) {
    stage(*source, folder);
    if (resumption.checkpoint->release != SATEEN_VERSION) {
      warnings.push_back(fmt::format("release {} wrote the checkpoint, so the bits may differ from an unbroken run's",
                                     resumption.checkpoint->release));
    }
  } else if (!resumption.finished) {
    folder.start(job.overwrite);
  }
  return resumption;
}

void refuse_to_resume(const fs::path& file, const std::string& reason) {
  throw Error(fmt::format("{}: cannot resume: {}; add --overwrite to start anew, or choose another folder",
                          file.string(), reason));
}

}  // namespace sateen

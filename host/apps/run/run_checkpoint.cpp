#include "host/apps/run/run_checkpoint.h"

#include "host/engine/checkpoint.h"

namespace sateen {
namespace {

template <class Checkpoint, class Field>
void for_each_field(Checkpoint& checkpoint, const Field& field) {
  field("run.frames", checkpoint.frames);
  field("run.scene_digest", checkpoint.scene_digest);
  field("run.frames_digest", checkpoint.frames_digest);
  field("run.release", checkpoint.release);
  field("run.device", checkpoint.log.device);
  field("run.setup_seconds", checkpoint.log.setup_seconds);
  field("run.frame_seconds", checkpoint.log.frame_seconds);
}

}  // namespace

std::string encode_checkpoint(const RunCheckpoint& checkpoint) {
  Sections sections;
  put_world(sections, *checkpoint.world);
  for_each_field(checkpoint, [&](const char* name, const auto& value) { sections.put(name, value); });
  std::vector<std::string> names;
  std::vector<double> seconds;
  for (const StageTime& stage : checkpoint.log.stages) {
    names.push_back(stage.name);
    seconds.push_back(stage.seconds);
  }
  sections.put("run.stage_names", names);
  sections.put("run.stage_seconds", seconds);
  return sections.encode();
}

RunCheckpoint decode_checkpoint(std::string_view bytes, std::shared_ptr<const SceneDescription> scene) {
  Sections sections = Sections::decode(bytes);
  RunCheckpoint checkpoint;
  for_each_field(checkpoint, [&](const char* name, auto& value) { sections.get(name, value); });
  Sections::require(checkpoint.frames >= 0 && checkpoint.frames <= scene->time.frames, "run.frames");
  std::vector<std::string> names;
  std::vector<double> seconds;
  sections.get("run.stage_names", names);
  sections.get("run.stage_seconds", seconds);
  Sections::require(names.size() == seconds.size(), "run.stage_seconds");
  for (std::size_t stage = 0; stage < names.size(); ++stage)
    checkpoint.log.stages.push_back({names[stage], seconds[stage]});
  checkpoint.world = get_world(std::move(sections), std::move(scene));
  return checkpoint;
}

}  // namespace sateen

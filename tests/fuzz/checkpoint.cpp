#include "host/apps/run/run_checkpoint.h"
#include "host/base/digest.h"
#include "host/engine/world_state.h"
#include "tests/fuzz/fuzz.h"

// The input is a checkpoint without its checksum, which would turn nearly all inputs away.
void sateen::fuzz::try_input(std::string_view bytes) {
  const std::uint64_t checksum = Digest().add(bytes).value();
  const std::string file = std::string(bytes).append(reinterpret_cast<const char*>(&checksum), sizeof(checksum));
  const auto scene = std::make_shared<SceneDescription>();
  scene->colliders.resize(2);

  const RunCheckpoint checkpoint = decode_checkpoint(file, scene);
  require(checkpoint.frames >= 0 && checkpoint.frames <= scene->time.frames, "the frame is one of the scene's");
  require(checkpoint.world->history.movers.size() == 2, "each collider has a mover");
  const std::string again = encode_checkpoint(checkpoint);
  require(encode_checkpoint(decode_checkpoint(again, scene)) == again, "what is written reads back");
}

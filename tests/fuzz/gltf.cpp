#include "host/formats/gltf_character.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/meshes.h"

void sateen::fuzz::try_input(std::string_view bytes) {
  const GltfCharacter character(scratch_file("input.glb", bytes));
  std::vector<std::string> warnings;
  try_mesh(character.surface(warnings));
  for (int index = 0; index < std::ssize(character.clip_names()); ++index) {
    const auto clip = character.clip(index, warnings);
    require(clip->points_at(clip->duration() / 3).size() == character.bind_pose().points.size(), "a pose is whole");
    require(!clip->as_file().empty(), "a clip can be stored");
  }
}

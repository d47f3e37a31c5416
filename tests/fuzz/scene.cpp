// Text decoding, JSON and the keys of a scene.
#include <nlohmann/json.hpp>

#include "host/base/text_file.h"
#include "host/formats/json_text.h"
#include "host/scene/file/scene_reader.h"
#include "tests/fuzz/scenes.h"

void sateen::fuzz::try_input(std::string_view bytes) {
  const nlohmann::json document = parse_json(decode_text(bytes, "scene"), "scene");
  if (has_large_sheet(Field(document, "scene"))) return;
  for (const Cloth& cloth : parse_scene(bytes, mesh_folder()).cloths) {
    const auto count = std::ssize(cloth.source.mesh->points);
    for (const Pin& pin : cloth.pins) require(std::ranges::max(pin.vertices) < count, "pinned vertices exist");
  }
}

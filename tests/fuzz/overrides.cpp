// Each line is one --set.
#include <nlohmann/json.hpp>
#include <sstream>

#include "host/formats/override.h"
#include "host/scene/file/scene_reader.h"
#include "tests/fuzz/scenes.h"

void sateen::fuzz::try_input(std::string_view bytes) {
  constexpr std::string_view kScene = R"({"cloths": [{"mesh": "square.obj"}]})";
  nlohmann::json document = nlohmann::json::parse(kScene);
  std::vector<std::string> settings;
  std::istringstream lines{std::string(bytes)};
  for (std::string line; std::getline(lines, line);) apply_override(document, settings.emplace_back(line), "scene");
  if (has_large_sheet(Field(document, "scene"))) return;
  require(!parse_scene(kScene, mesh_folder(), settings).cloths.empty(), "a scene has a cloth");
}

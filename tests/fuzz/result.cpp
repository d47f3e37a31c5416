// The first line names a file of a stored drape, and the rest takes its place.
#include "host/results/result.h"

#include <nlohmann/json.hpp>

#include "host/base/text_file.h"
#include "host/formats/json_text.h"
#include "host/formats/result_layout.h"
#include "host/results/drape/stored_drape.h"
#include "host/results/measures.h"
#include "host/scene/file/scene_reader.h"
#include "sateen/error.h"
#include "tests/fuzz/scenes.h"

namespace sateen::fuzz {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;

Files stored_files() {
  const fs::path folder = SATEEN_SOURCE_DIR "/tests/results/drape/version_1";
  Files files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files[entry.path().lexically_relative(folder).string()] = read_bytes(entry.path());
  }
  for (const auto& [name, bytes] : files) scratch_file(name, bytes);
  return files;
}

void read_every_way(const fs::path& folder, const std::string& changed) {
  if (changed == kSceneFile) {
    const nlohmann::json scene = parse_json(read_text(folder / kSceneFile), kSceneFile);
    if (has_large_sheet(Field(scene, kSceneFile))) return;
  }
  for (const StoredGarment& garment : read_drape(folder).garments) {
    require(garment.box_points.size() == garment.mesh.points.size(), "every vertex has its place in the pattern");
  }
  Result result(folder);
  const Mesh cloth = result.cloth(result.last_frame());
  require(cloth.points.size() >= vertex_count(result.scene()), "a frame has every vertex");
  require(result.collider_poses(0).size() == result.scene().colliders.size(), "every collider has a pose");
  require(!parse_scene(R"({"cloths": [{"from": "."}]})", folder).cloths.empty(), "a result can be continued");
}

}  // namespace

void try_input(std::string_view bytes) {
  static const Files files = stored_files();
  static std::string changed = kReportFile;
  scratch_file(changed, files.at(changed));
  const std::string name(bytes.substr(0, bytes.find('\n')));
  if (!files.contains(name) || name.size() == bytes.size()) throw Error("no such file");
  changed = name;
  const fs::path file = scratch_file(name, bytes.substr(name.size() + 1));
  read_every_way(name.find('/') == std::string::npos ? file.parent_path() : file.parent_path().parent_path(), name);
}

}  // namespace sateen::fuzz

#include "host/apps/run/scene_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "host/base/digest.h"
#include "host/base/text_file.h"
#include "host/formats/result_layout.h"
#include "host/scene/file/scene_reader.h"
#include "host/scene/file/scene_writer.h"

namespace sateen {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

SceneFiles written(const SceneDescription& scene, const fs::path& folder) {
  write_scene(scene, folder);
  std::vector<std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_directory()) files.push_back(entry.path().lexically_relative(folder).generic_string());
  }
  return {folder, files};
}

std::string value_in(const Json& scene, const Json::json_pointer& place) {
  constexpr std::size_t kLongestValue = 60;
  if (!scene.contains(place)) return "absent";
  const std::string text = scene.at(place).dump();
  return text.size() > kLongestValue ? text.substr(0, kLongestValue) + "..." : text;
}

std::string change_of_keys(const Json& before, const Json& now) {
  const Json patch = Json::diff(before, now);
  if (patch.empty()) return {};
  std::string path = patch.front().at("path");
  if (path.ends_with("/-")) path.resize(path.size() - 2);  // the end of a list that grew
  const Json::json_pointer place(path);
  std::ranges::replace(path, '/', '.');
  return fmt::format("{} was {}, and is {}", path.substr(1), value_in(before, place), value_in(now, place));
}

std::string change_of_files(const SceneFiles& before, const SceneFiles& now) {
  std::string change = change_of_keys(Json::parse(read_bytes(before.folder / kSceneFile)),
                                      Json::parse(read_bytes(now.folder / kSceneFile)));
  if (!change.empty()) return change;
  for (const std::string& name : now.names) {
    if (read_bytes(before.folder / name) != read_bytes(now.folder / name)) return fmt::format("{} differs", name);
  }
  return {};
}

class Scratch {
 public:
  explicit Scratch(fs::path folder) : folder_(std::move(folder)) { clear(); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { clear(); }

 private:
  void clear() const {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  fs::path folder_;
};

}  // namespace

SceneFiles::SceneFiles(fs::path result, std::vector<std::string> files)
    : folder(std::move(result)), names(std::move(files)) {
  std::erase_if(names, [](const std::string& name) { return name != kSceneFile && !name.starts_with("meshes/"); });
  std::ranges::sort(names);
}

std::uint64_t SceneFiles::digest() const {
  Digest all;
  for (const std::string& name : names) all.add(name).add(read_bytes(folder / name));
  return all.value();
}

std::string change_of_scene(const SceneFiles& stored, const SceneDescription& scene, const fs::path& scratch) {
  const Scratch guard(scratch);
  const SceneFiles now = written(scene, scratch / "now");
  if (now.digest() == stored.digest()) return {};
  // An earlier release wrote fewer keys, so its scene is first written as this one would.
  return change_of_files(written(load_scene(stored.folder / kSceneFile), scratch / "before"), now);
}

}  // namespace sateen

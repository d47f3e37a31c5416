#include "host/apps/bench/cases.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <numeric>

#include "host/apps/bench/built_in_scenes.h"
#include "host/base/digest.h"
#include "host/base/text_file.h"
#include "host/base/words.h"
#include "host/formats/json_text.h"
#include "host/formats/override.h"
#include "host/results/drape/body_file.h"
#include "host/results/drape/wardrobe.h"
#include "host/scene/file/scene_reader.h"
#include "sateen/error.h"

namespace sateen::bench {
namespace {

using nlohmann::json;
using Words = std::vector<std::string>;

constexpr std::string_view kFlapPrefix = "flap_";
constexpr int kLargestFlap = 3000;  // vertices a side; a scene holds 10 million

// A built-in scene, before the user's overrides.
struct Recipe {
  std::string json;
  const ExactAnswer* answer = nullptr;
  int worlds = 1;
  bool huge = false;  // a frame takes seconds on a CPU
};

std::optional<std::string> built_in_json(std::string_view name) {
  for (const BuiltInScene& scene : built_in_scenes()) {
    if (scene.name == name) return std::string(scene.json);
  }
  return std::nullopt;
}

std::string flap_json(int side, double length) {
  json scene = parse_json(built_in_json("flap_65").value(), "flap_65");
  std::vector<int> edge(side);
  std::iota(edge.begin(), edge.end(), 0);
  json& cloth = scene["cloths"][0];
  cloth["sheet"] = {{"size", {length, length}}, {"spacing", length / (side - 1)}};
  cloth["translate"][0] = length / 2;
  cloth["pins"][0]["vertices"] = edge;
  return scene.dump();
}

std::optional<int> flap_side(std::string_view name) {
  if (!name.starts_with(kFlapPrefix)) return std::nullopt;
  const std::string digits(name.substr(kFlapPrefix.size()));
  const char* const end = digits.data() + digits.size();
  int side = 0;
  if (std::from_chars(digits.data(), end, side).ptr != end) return std::nullopt;
  if (side < 2 || side > kLargestFlap) {
    throw Error(fmt::format("{}: a flap has from 2 to {} vertices a side, as in flap_65", excerpt(name), kLargestFlap));
  }
  return side;
}

std::optional<Recipe> recipe_for(const std::string& name) {
  if (name == "worlds") return Recipe{.json = built_in_json("fold").value(), .worlds = 1024, .huge = true};
  // As fine a mesh as flap_257, so that it takes about as many substeps.
  if (name == "million") return Recipe{.json = flap_json(1000, 4), .huge = true};
  if (const std::optional<int> side = flap_side(name)) return Recipe{flap_json(*side, 1), &kFlapAnswer};
  const std::optional<std::string> text = built_in_json(name);
  if (!text) return std::nullopt;
  if (name == "stack") return Recipe{*text, &kStackAnswer};
  return Recipe{*text, name == "sphere_drape" ? &kReactionAnswer : nullptr};
}

// An exact answer holds for any solver and any frame rate, but for one sheet only.
bool keeps_physics(const Words& overrides) {
  return std::ranges::all_of(overrides, [](std::string_view setting) {
    return setting.starts_with("time.") || (setting.starts_with("solver.") && !setting.starts_with("solver.drag") &&
                                            !setting.starts_with("solver.speed_limit"));
  });
}

// Layout, comments and the order of keys do not count.
Digest digest_of(std::string_view text, const std::string& name, const Words& overrides) {
  json document = parse_json(text, name);
  for (const std::string& setting : overrides) apply_override(document, setting, name);
  return Digest().add(document.dump(-1, ' ', false, json::error_handler_t::replace));
}

void add_mesh(Digest& digest, const MeshSource& source) {
  if (source.mesh) digest.add(source.mesh->points).add(source.mesh->triangles).add(source.mesh->uvs);
}

// Stored hashes must keep their meaning, so the keys from `hysteresis` on count only where they are set.
void add_fabric(Digest& digest, const Fabric& fabric) {
  constexpr std::size_t kAlways = offsetof(Fabric, hysteresis);
  const Fabric plain;
  const auto bytes = std::as_bytes(std::span(&fabric, 1));
  const bool is_plain =
      std::ranges::equal(bytes.subspan(kAlways), std::as_bytes(std::span(&plain, 1)).subspan(kAlways));
  digest.add(is_plain ? bytes.first(kAlways) : bytes);
}

// With what the text only names.
std::uint64_t hash_of(Digest digest, const SceneDescription& scene) {
  for (const Cloth& cloth : scene.cloths) {
    for (const MeshSource* source : {&cloth.source, &cloth.start, &cloth.rest_source}) add_mesh(digest, *source);
    add_fabric(digest, cloth.fabric);
  }
  for (const Collider& collider : scene.colliders) {
    add_mesh(digest, collider.source);
    if (collider.deformation) digest.add(collider.deformation->animation->as_file());
  }
  return digest.value();
}

Case scene_case(const std::string& name, SceneDescription scene, Digest text) {
  Case made;
  made.name = printable(name);
  made.hash = hash_of(text, scene);
  made.warnings = scene.warnings;
  made.scene = std::make_shared<const SceneDescription>(std::move(scene));
  return made;
}

Case built_in_case(const std::string& name, const Recipe& recipe, const Words& overrides, bool on_cpu) {
  SceneDescription scene = parse_scene(recipe.json, ".", overrides);
  Case made = scene_case(name, std::move(scene), digest_of(recipe.json, name, overrides));
  if (recipe.huge && on_cpu) made.effort = {.warmup = 1, .frames = 1, .repeat = 2};
  made.effort.worlds = recipe.worlds;
  if (keeps_physics(overrides)) made.answer = recipe.answer;
  return made;
}

Case dress_case(const Words& overrides) {
  Case made;
  made.name = "dress";
  made.effort.repeat = 2;
  const Settings settings = read_settings(overrides);
  Fitting fitting{std::vector<Wearable>(1), load_body("mannequin", {}, 1, made.warnings), settings.solver};
  fitting.outfit[0].name = made.name;
  fitting.outfit[0].pattern = parse_pattern(dress_pattern(), "dress.json", made.warnings);
  choose_fabrics(fitting.outfit, {}, settings.fabrics, made.warnings);
  Digest digest = digest_of(dress_pattern(), made.name, overrides);
  add_mesh(digest, fitting.body);
  add_fabric(digest, fitting.outfit[0].fabric.fabric);
  made.hash = digest.value();
  made.fitting = std::make_shared<const Fitting>(std::move(fitting));
  return made;
}

}  // namespace

Words suite_names() { return {"flap_65", "flap_257", "sphere_drape", "twist", "stack", "dress", "worlds", "million"}; }

Words case_names() {
  Words names = suite_names();
  for (const BuiltInScene& scene : built_in_scenes()) {
    if (std::ranges::count(names, scene.name) == 0) names.emplace_back(scene.name);
  }
  return names;
}

Case load_case(const std::string& name, const Words& overrides, bool on_cpu) {
  if (name == "dress") return dress_case(overrides);
  if (const std::optional<Recipe> recipe = recipe_for(name)) return built_in_case(name, *recipe, overrides, on_cpu);
  if (!name.ends_with(".json") && !std::filesystem::is_regular_file(name)) {
    throw Error(fmt::format("no benchmark is named \"{}\"; choose {}, flap_N or a SCENE.json", excerpt(name),
                            fmt::join(case_names(), ", ")));
  }
  SceneDescription scene = load_scene(name, overrides);
  return scene_case(name, std::move(scene), digest_of(read_text(name), name, overrides));
}

}  // namespace sateen::bench

#include "host/results/drape/stored_looks.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "host/base/text_file.h"
#include "host/formats/field.h"
#include "host/formats/json_text.h"
#include "host/formats/result_layout.h"
#include "host/results/drape/looks.h"
#include "host/results/drape/stored_drape.h"
#include "host/results/frame_files.h"
#include "host/results/render/shading.h"

namespace sateen {
namespace {

namespace fs = std::filesystem;

std::string image_file(std::size_t index, const render::Texture& texture) {
  return fmt::format("inputs/look_{}{}", index, texture.extension());
}

using Textures = std::map<std::string, std::shared_ptr<const render::Texture>>;

render::Look read_look(const Field& entry, const fs::path& folder, Textures& textures) {
  const std::optional<render::Colour> colour = parse_colour(entry["colour"].text());
  if (!colour) entry["colour"].fail("write a colour as #a0c4e8");
  if (!entry["image"]) return {*colour};
  const std::string name = entry["image"].text();
  if (fs::path(name).parent_path() != "inputs") entry["image"].fail("name a file in inputs/");
  std::shared_ptr<const render::Texture>& texture = textures[name];
  if (!texture) texture = std::make_shared<const render::Texture>(read_bytes(folder / name), (folder / name).string());
  return {*colour, texture, entry["repeat"].pair(kPositive)};
}

}  // namespace

std::vector<std::string> look_files(const std::vector<render::Look>& list) {
  if (list.empty()) return {};
  std::vector<std::string> files{kLooksFile, kLookFile};
  for (const render::Look& look : list) {
    for (std::size_t index = 0; look.texture && index < list.size(); ++index)
      files.push_back(image_file(index, *look.texture));
  }
  return files;
}

void write_looks(const fs::path& folder, const render::Looks& looks) {
  if (looks.list.empty()) return;
  auto entries = nlohmann::ordered_json::array();
  std::map<const render::Texture*, std::string> copies;
  for (const render::Look& look : looks.list) {
    const auto [red, green, blue] = render::srgb_bytes(look.colour);
    nlohmann::ordered_json& entry = entries.emplace_back();
    entry["colour"] = fmt::format("#{:02x}{:02x}{:02x}", red, green, blue);
    if (!look.texture) continue;
    const auto [copy, is_new] = copies.try_emplace(look.texture.get(), image_file(copies.size(), *look.texture));
    if (is_new) write_text(folder / copy->second, look.texture->bytes());
    entry["image"] = copy->second;
    entry["repeat"] = look.repeat;
  }
  write_file(folder / kLooksFile,
             nlohmann::ordered_json{{"version", kResultVersion}, {"looks", entries}}.dump(2) + '\n');
  write_array(folder / kLookFile, looks.of_triangle);
}

void write_atlas(const fs::path& folder, const Atlas& atlas) {
  if (atlas.empty()) return;
  std::vector<float> values;
  for (const auto& corners : atlas) {
    for (const auto& [u, v] : corners) values.insert(values.end(), {static_cast<float>(u), static_cast<float>(v)});
  }
  write_array(folder / kAtlasFile, values, {3, 2});
}

render::Looks read_looks(const fs::path& folder, const Mesh& cloth) {
  const std::string name = (folder / kLooksFile).string();
  const nlohmann::json document = parse_json(read_text(name), name);
  render::Looks looks{{}, read_array<std::int32_t>(folder / kLookFile, {cloth.triangles.size()})};
  Textures textures;
  std::ranges::transform(Field(document, name)["looks"].elements(), std::back_inserter(looks.list),
                         [&](const Field& entry) { return read_look(entry, folder, textures); });
  const auto is_wrong = [&](int look) {
    return look < -1 || look >= std::ssize(looks.list) ||
           (look >= 0 && looks.list[look].texture && cloth.uv_triangles.empty());
  };
  if (std::ranges::any_of(looks.of_triangle, is_wrong)) reject_mismatch(folder / kLookFile);
  return looks;
}

Atlas read_atlas(const fs::path& folder, const Mesh& cloth) {
  const std::vector<float> values = read_array<float>(folder / kAtlasFile, {cloth.uv_triangles.size(), 3, 2});
  if (!std::ranges::all_of(values, [](float value) { return value >= 0 && value <= 1; }))
    reject_mismatch(folder / kAtlasFile);
  Atlas atlas(cloth.uv_triangles.size());
  for (std::size_t at = 0; at < values.size(); ++at) atlas[at / 6][at / 2 % 3][at % 2] = values[at];
  return atlas;
}

}  // namespace sateen

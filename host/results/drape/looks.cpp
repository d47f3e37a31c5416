#include "host/results/drape/looks.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "host/base/text_file.h"
#include "host/base/words.h"
#include "host/garment/drape/finishes.h"
#include "host/results/drape/prints.h"
#include "host/results/drape/wardrobe.h"
#include "host/results/measures.h"
#include "host/scene/file/mesh_library.h"
#include "host/scene/rest_shape.h"
#include "sateen/error.h"

namespace sateen {
namespace {

constexpr std::string_view kButtonColour = "#f2efe6";

constexpr Limits kRepeatWidth{0.001, 10};  // m
constexpr double kImageWidth = 0.2;        // m, unless it is given

render::Colour require_colour(std::string_view text, std::string_view place) {
  if (const std::optional<render::Colour> colour = parse_colour(text)) return *colour;
  throw Error(fmt::format(R"({}: "{}" is no colour; write one as #a0c4e8)", place, excerpt(text)));
}

// Takes "@WIDTH" off the text's end. A file's name may have an @ too, but then its extension follows.
std::optional<double> take_width(std::string_view& text, std::string_view place) {
  const std::size_t at = text.rfind('@');
  const std::string extension = lower_case(std::filesystem::path(text).extension().string());
  if (at == std::string_view::npos || extension == ".png" || extension == ".jpg" || extension == ".jpeg") return {};
  double width = 0;
  const char* end = std::from_chars(text.data() + at + 1, text.data() + text.size(), width).ptr;
  if (end != text.data() + text.size() || std::isnan(width) || width < kRepeatWidth.low || width > kRepeatWidth.high) {
    throw Error(fmt::format("{}: after the @, give the width of one repeat in metres, from {} to {}", place,
                            kRepeatWidth.low, kRepeatWidth.high));
  }
  text = text.substr(0, at);
  return width;
}

// `colours` is empty, or ",FIGURE", or ",FIGURE,GROUND".
std::shared_ptr<const render::Texture> print_in(const Print& print, std::string_view colours, std::string_view place) {
  auto [figure, ground] = print.colours;
  if (!colours.empty()) {
    const std::size_t second = colours.find(',', 1);
    figure = colours.substr(0, second).substr(1);
    if (second != std::string_view::npos) ground = colours.substr(second + 1);
  }
  return texture_of(print, require_colour(figure, place), require_colour(ground, place));
}

// A picture is read once, however many panels have it.
class LookReader {
 public:
  explicit LookReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  render::Look read(std::string_view text, std::string_view place) {
    if (text.starts_with('#')) return {require_colour(text, place)};
    const std::optional<double> width = take_width(text, place);
    const std::string_view name = text.substr(0, text.find(','));
    const auto print = std::ranges::find(prints(), name, &Print::name);
    const bool is_print = print != prints().end();
    std::shared_ptr<const render::Texture>& texture = textures_[std::string(text)];
    if (!texture) texture = is_print ? print_in(*print, text.substr(name.size()), place) : image(text, place);
    return render::textured(texture, width.value_or(is_print ? print->width : kImageWidth));
  }

 private:
  [[nodiscard]] std::shared_ptr<const render::Texture> image(std::string_view name, std::string_view place) const {
    const std::filesystem::path file = locate(folder_, std::string(name));
    std::error_code ignored;
    if (!file.has_extension() && !std::filesystem::is_regular_file(file, ignored)) {
      std::vector<std::string_view> names(prints().size());
      std::ranges::transform(prints(), names.begin(), &Print::name);
      throw Error(fmt::format("{}: give a colour such as '#a0c4e8', a PNG or JPEG file, or one of {}", place,
                              fmt::join(names, ", ")));
    }
    return std::make_shared<const render::Texture>(read_bytes(file), file.string());
  }

  std::filesystem::path folder_;
  std::map<std::string, std::shared_ptr<const render::Texture>> textures_;
};

void require_uvs(const Wearable& wearable, const OutfitLooks::Choices& choices, const std::vector<render::Look>& list) {
  if (wearable.pattern || !wearable.mesh.uv_triangles.empty()) return;
  const auto has_texture = [&](int look) { return look >= 0 && list[look].texture; };
  if (has_texture(choices.whole) ||
      std::ranges::any_of(choices.panels, [&](const auto& panel) { return has_texture(panel.second); })) {
    throw Error(fmt::format("--look: {0} has no UVs to carry a texture; give it a colour, as in --look '{0}:#a0c4e8'",
                            wearable.name));
  }
}

int chosen_for(const Mesh& mesh, std::size_t triangle, const OutfitLooks::Choices& choices) {
  if (mesh.triangle_groups.empty()) return choices.whole;
  const auto own = choices.panels.find(mesh.group_names[mesh.triangle_groups[triangle]]);
  return own == choices.panels.end() ? choices.whole : own->second;
}

}  // namespace

std::optional<render::Colour> parse_colour(std::string_view text) {
  if (!text.starts_with('#') || (text.size() != 4 && text.size() != 7)) return std::nullopt;
  unsigned bits = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data() + 1, end, bits, 16).ptr != end) return std::nullopt;
  const auto channel = [&](unsigned place) {
    return render::from_srgb(text.size() == 7 ? bits >> 8 * place & 0xFFU : 17 * (bits >> 4 * place & 0xFU));
  };
  return render::Colour{channel(2), channel(1), channel(0)};
}

OutfitLooks choose_looks(const std::vector<Wearable>& outfit, const std::vector<std::string>& choices,
                         const std::filesystem::path& folder) {
  OutfitLooks looks{{}, std::vector<OutfitLooks::Choices>(outfit.size())};
  LookReader reader(folder);
  std::map<std::string_view, int> known;
  for (const Assignment& choice : parse_assignments(choices, outfit, "--look")) {
    const auto [entry, is_new] = known.try_emplace(choice.value, static_cast<int>(known.size()));
    if (is_new) looks.list.push_back(reader.read(choice.value, choice.place));
    for (std::size_t index = 0; index < outfit.size(); ++index) {
      if (!choice.applies_to(outfit[index])) continue;
      OutfitLooks::Choices& own = looks.garments[index];
      (choice.panel ? own.panels[std::string(*choice.panel)] : own.whole) = entry->second;
    }
  }
  for (std::size_t index = 0; index < outfit.size(); ++index) {
    OutfitLooks::Choices& own = looks.garments[index];
    const std::optional<Pattern>& pattern = outfit[index].pattern;
    if (pattern && has_buttons(*pattern) && own.panels.try_emplace(kButtonsPanel, looks.list.size()).second) {
      looks.list.push_back(reader.read(kButtonColour, "--look"));
    }
    require_uvs(outfit[index], own, looks.list);
  }
  return looks;
}

render::Look read_look(std::string_view text, std::string_view place) { return LookReader({}).read(text, place); }

render::Looks looks_on(const SceneDescription& scene, const OutfitLooks& chosen) {
  if (chosen.list.empty()) return {};
  render::Looks looks;
  std::map<std::pair<int, double>, int> listed;
  for (std::size_t garment = 0; garment < scene.cloths.size(); ++garment) {
    const Mesh& mesh = *scene.cloths[garment].source.mesh;
    const double metres = metres_per_uv(scene.cloths[garment]);
    const auto index_of = [&](int choice) {
      const auto [entry, is_new] = listed.try_emplace({choice, metres}, static_cast<int>(listed.size()));
      if (!is_new) return entry->second;
      for (double& size : looks.list.emplace_back(chosen.list[choice]).repeat) size /= metres;
      return entry->second;
    };
    for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
      const int choice = chosen_for(mesh, triangle, chosen.garments.at(garment));
      looks.of_triangle.push_back(choice < 0 ? -1 : index_of(choice));
    }
  }
  return looks;
}

}  // namespace sateen

// The colours and textures of an outfit's panels.
#pragma once

#include "host/garment/drape/drape.h"
#include "host/results/render/texture.h"

namespace sateen {

struct OutfitLooks {
  // Indices into `list`, or -1 for the garment's dye.
  struct Choices {
    int whole = -1;
    std::map<std::string, int> panels{};
  };

  std::vector<render::Look> list;  // with repeats in metres
  std::vector<Choices> garments;
};

// Each choice is as for --look. Files are relative to `folder`.
OutfitLooks choose_looks(const std::vector<Wearable>& outfit, const std::vector<std::string>& choices,
                         const std::filesystem::path& folder);

// For all triangles of a drape's scene. It lists only the looks that are used.
render::Looks looks_on(const SceneDescription& scene, const OutfitLooks& chosen);

// One look, as for --look. Messages start with `place`.
render::Look read_look(std::string_view text, std::string_view place);

// From "#a0c4e8" or "#ace".
std::optional<render::Colour> parse_colour(std::string_view text);

}  // namespace sateen

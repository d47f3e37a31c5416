// The colours and textures of an outfit's panels.
#pragma once

#include "host/garment/drape/drape.h"

namespace sateen {

struct OutfitLooks {};

// Each choice is as for --look. Files are relative to `folder`.
inline OutfitLooks choose_looks(const std::vector<Wearable>& /*outfit*/, const std::vector<std::string>& /*choices*/,
                                const std::filesystem::path& /*folder*/) {
  return {};
}

}  // namespace sateen

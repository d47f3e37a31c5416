// What the fuzz targets of scenes share.
#pragma once

#include <filesystem>

#include "host/formats/field.h"
#include "host/scene/file/scene_format.h"
#include "tests/fuzz/fuzz.h"

namespace sateen::fuzz {

// It holds the meshes that the seeds name.
inline std::filesystem::path mesh_folder() { return SATEEN_SOURCE_DIR "/tests/scene/file/samples/version_1"; }

// A valid sheet may have millions of vertices, which take seconds to make and teach nothing.
inline bool has_large_sheet(const Field& scene) {
  for (const Field& cloth : scene["cloths"].elements()) {
    const Field sheet = cloth["sheet"];
    if (!sheet) continue;
    const auto [length, width] = sheet["size"].pair(kPositive);
    const double spacing = sheet["spacing"].number_or(0.01, kPositive);
    const double vertices = (length / spacing + 2) * (width / spacing + 2);
    if (vertices > 2000 && vertices < 2 * kMaxClothVertices) return true;
  }
  return false;
}

}  // namespace sateen::fuzz

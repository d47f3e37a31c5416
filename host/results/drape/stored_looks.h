// A drape's looks and atlas in its result, with copies of the pictures.
#pragma once

#include <filesystem>

#include "host/results/drape/atlas.h"

namespace sateen {

inline constexpr const char* kAtlasFile = "atlas.npy";
inline constexpr const char* kLooksFile = "looks.json";
inline constexpr const char* kLookFile = "look.npy";

// The names that write_looks may need for these looks, or for some of them.
std::vector<std::string> look_files(const std::vector<render::Look>& list);

// Each writes nothing for what is empty.
void write_looks(const std::filesystem::path& folder, const render::Looks& looks);
void write_atlas(const std::filesystem::path& folder, const Atlas& atlas);

// `cloth` is the result's.
render::Looks read_looks(const std::filesystem::path& folder, const Mesh& cloth);
Atlas read_atlas(const std::filesystem::path& folder, const Mesh& cloth);

}  // namespace sateen

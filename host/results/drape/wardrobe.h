// Reads what a drape takes: the garments and their fabrics. Each function throws Error for bad input.
#pragma once

#include "host/garment/drape/drape.h"
#include "host/scene/file/fabric_reader.h"

namespace sateen {

// Patterns (.json) and sewn meshes (.obj). Each is named for its file, and no two alike. `size` is one of a graded
// pattern's.
std::vector<Wearable> load_outfit(const std::vector<std::filesystem::path>& files, std::vector<std::string>& warnings,
                                  const std::optional<std::string>& size = {});

// Each choice is [GARMENT:][PANEL=]NAME, where NAME is one of `defined` or a preset. The narrower choice wins, and then
// the later.
void choose_fabrics(std::vector<Wearable>& outfit, const std::vector<std::string>& choices, const Fabrics& defined,
                    std::vector<std::string>& warnings, const std::filesystem::path& folder = {});

void check_resolution(const std::vector<Wearable>& outfit, double resolution);

}  // namespace sateen

// Reads what a drape takes: the garments and their fabrics. Each function throws Error for bad input.
#pragma once

#include "host/garment/drape/drape.h"
#include "host/scene/file/fabric_reader.h"

namespace sateen {

// Patterns (.json) and sewn meshes (.obj). Each is named for its file, and no two alike. `size` is one of a graded
// pattern's.
std::vector<Wearable> load_outfit(const std::vector<std::filesystem::path>& files, std::vector<std::string>& warnings,
                                  const std::optional<std::string>& size = {});

// An option's [GARMENT:][PANEL=]VALUE.
struct Assignment {
  std::optional<std::string_view> garment;
  std::optional<std::string_view> panel;
  std::string_view value;
  std::string place;  // what a message about it starts with

  [[nodiscard]] bool applies_to(const Wearable& wearable) const;
};

// They point into `texts`. Those that name a garment come last, so that they win.
std::vector<Assignment> parse_assignments(const std::vector<std::string>& texts, const std::vector<Wearable>& outfit,
                                          std::string_view option);

// Each choice is [GARMENT:][PANEL=]NAME, where NAME is one of `defined` or a preset. The narrower choice wins, and then
// the later.
void choose_fabrics(std::vector<Wearable>& outfit, const std::vector<std::string>& choices, const Fabrics& defined,
                    std::vector<std::string>& warnings, const std::filesystem::path& folder = {});

void check_resolution(const std::vector<Wearable>& outfit, double resolution);

}  // namespace sateen

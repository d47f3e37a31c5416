#pragma once

#include <string_view>
#include <vector>

namespace sateen::bench {

struct BuiltInScene {
  std::string_view name;
  std::string_view json;
};

// The files of scenes/ at build time that need no mesh file, by name.
std::vector<BuiltInScene> built_in_scenes();

// The text of scenes/garments/dress.json.
std::string_view dress_pattern();

}  // namespace sateen::bench

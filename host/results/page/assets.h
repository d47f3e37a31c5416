// The files that are built into the program.
#pragma once

#include <string_view>
#include <vector>

namespace sateen::viewer {

struct Asset {
  std::string_view name;  // without its folder
  std::string_view text;
};

std::vector<Asset> assets();
std::string_view asset(std::string_view name);

}  // namespace sateen::viewer

#include "host/results/page/assets.h"

#include <string>

#include "sateen/error.h"

namespace sateen::viewer {

std::vector<Asset> assets() {
  return {
#include "assets.inc"
  };
}

std::string_view asset(std::string_view name) {
  for (const Asset& candidate : assets()) {
    if (candidate.name == name) return candidate.text;
  }
  throw Error("this build lacks the viewer's " + std::string(name) + "; build Sateen again");
}

}  // namespace sateen::viewer

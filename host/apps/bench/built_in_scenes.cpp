#include "host/apps/bench/built_in_scenes.h"

namespace sateen::bench {

std::vector<BuiltInScene> built_in_scenes() {
  return {
#include "built_in_scenes.inc"
  };
}

std::string_view dress_pattern() {
  constexpr BuiltInScene kDress[] = {
#include "dress.inc"
  };
  return kDress->json;
}

}  // namespace sateen::bench

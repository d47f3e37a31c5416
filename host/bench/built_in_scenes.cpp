#include "host/bench/built_in_scenes.h"

namespace sateen::bench {

std::vector<BuiltInScene> built_in_scenes() {
  return {
#include "built_in_scenes.inc"
  };
}

std::string_view dress_pattern() {
  return
#include "dress.inc"
      ;
}

}  // namespace sateen::bench

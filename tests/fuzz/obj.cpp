#include "host/formats/mesh_parsers.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/meshes.h"

void sateen::fuzz::try_input(std::string_view bytes) {
  std::vector<std::string> warnings;
  try_mesh(parse_obj(bytes, "input.obj", warnings));
}

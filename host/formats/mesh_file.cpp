#include "host/formats/mesh_file.h"

#include <fmt/core.h>

#include "host/base/text_file.h"
#include "host/base/words.h"
#include "host/formats/gltf_character.h"
#include "host/formats/mesh_parsers.h"
#include "host/formats/npy.h"
#include "sateen/error.h"

namespace sateen {
namespace {

using Parser = decltype(&parse_obj);

Parser parser_for(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".obj") return parse_obj;
  if (extension == ".ply") return parse_ply;
  return extension == ".stl" ? parse_stl : nullptr;
}

}  // namespace

bool is_mesh_file(const std::filesystem::path& file) { return is_gltf(file) || parser_for(file) != nullptr; }

Mesh read_mesh(const std::filesystem::path& file, std::vector<std::string>& warnings) {
  if (is_gltf(file)) return GltfCharacter(file).surface(warnings);
  const std::string name = file.string();
  const Parser parse = parser_for(file);
  if (parse == nullptr) {
    throw Error(fmt::format(R"({}: the extension "{}" is of no mesh format; export it as OBJ, PLY, STL, glTF or GLB)",
                            name, file.extension().string()));
  }
  return parse(read_bytes(file), name, warnings);
}

void write_weld_map(const std::filesystem::path& stem, std::span<const int> weld_map) {
  if (weld_map.empty()) return;
  NpyWriter<std::int32_t> writer(stem.string() + "_weld.npy", {});
  writer.append(weld_map, weld_map.size());
  writer.close();
}

}  // namespace sateen

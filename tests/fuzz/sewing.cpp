#include "host/base/text_file.h"
#include "host/garment/pattern/garment.h"
#include "tests/fuzz/fuzz.h"

void sateen::fuzz::try_input(std::string_view bytes) {
  static const std::filesystem::path kPieces =
      scratch_file("pieces.dxf", read_bytes(SATEEN_SOURCE_DIR "/tests/fuzz/seeds/dxf/pieces.dxf"));
  std::vector<std::string> warnings;
  const Pattern pattern =
      parse_pattern(decode_text(bytes, "input.json"), kPieces.parent_path() / "input.json", warnings);
  Garment garment = cut(pattern, 0.1);
  sew(garment);
  for (const Vec3d& point : garment.mesh.points) require(std::isfinite(norm(point)), "vertices have a place");
}

#pragma once

#include <map>

#include "host/results/export/glb_file.h"
#include "host/results/render/texture.h"

namespace sateen {

// Puts looks into a glTF document, and their pictures into its file.
class GlbMaterials {
 public:
  GlbMaterials(GlbFile& file, GlbFile::Json& document) : file_(file), document_(document) {}

  // Returns the material's index. A texture lies on TEXCOORD_0, and must last until the file is written.
  int add(const std::string& name, const render::Look& look);

 private:
  int texture_index(const render::Texture& texture);

  GlbFile& file_;
  GlbFile::Json& document_;
  std::map<const render::Texture*, int> textures_;
};

}  // namespace sateen

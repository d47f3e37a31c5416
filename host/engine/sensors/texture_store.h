#pragma once

#include <map>

#include "host/engine/sensors/looks.h"
#include "kernels/executor.h"
#include "kernels/sensors/records.h"

namespace sateen::sensing {

// Textures in an executor's memory, each stored once.
class TextureStore {
 public:
  explicit TextureStore(Executor& executor) : executor_(executor) {}

  // Without texels for null.
  Paint paint_of(const std::shared_ptr<const Texture>& texture);
  // Frees those that nothing else holds any more.
  void sweep();

 private:
  Executor& executor_;
  std::map<std::shared_ptr<const Texture>, std::uint8_t*> texels_;
};

}  // namespace sateen::sensing

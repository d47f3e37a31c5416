// frames.npy of a world that may tear, and so gain vertices. In the end every row has the last frame's vertices, and
// one that tore off later lies on the vertex that it came from.
#pragma once

#include <memory>

#include "host/formats/npy.h"
#include "host/scene/description.h"

namespace sateen {

class FrameLog {
 public:
  // With `kept_rows`, it goes on after that many rows of the file that an earlier log left.
  FrameLog(std::filesystem::path path, std::size_t vertices, std::size_t kept_rows);

  void append(std::span<const float> positions);
  void sync() { writer_->sync(); }
  // `scene` has the last frame's changes.
  void close(const SceneDescription& scene);

 private:
  void rewrite(std::size_t vertices, const SceneDescription* last);

  std::filesystem::path path_;
  std::size_t own_;    // the scene's vertices
  std::size_t width_;  // those that a row has room for; what a frame lacks is not a number
  std::size_t rows_;
  std::unique_ptr<NpyWriter<float>> writer_;
};

}  // namespace sateen

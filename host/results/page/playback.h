#pragma once

#include <string>

#include "host/results/result.h"

namespace sateen::viewer {

struct Topology;

// A result as packets. It keeps no frame in memory.
class Playback {
 public:
  // Throws unless the folder holds a whole result.
  explicit Playback(const std::filesystem::path& folder);

  [[nodiscard]] int first_frame() const { return result_.first_frame(); }
  [[nodiscard]] int last_frame() const { return result_.last_frame(); }
  [[nodiscard]] const std::string& mesh() const { return mesh_; }
  [[nodiscard]] std::string frame(int index, bool with_crossings);

 private:
  Result result_;
  std::shared_ptr<const Topology> topology_;
  std::string mesh_;
};

}  // namespace sateen::viewer

#pragma once

#include <string>

#include "host/results/fit/fit_maps.h"
#include "host/results/result.h"

namespace sateen::viewer {

struct Topology;

// A result as packets. It keeps no frame in memory.
class Playback {
 public:
  // Throws unless the folder holds a whole result.
  explicit Playback(const std::filesystem::path& folder);
  // The gauge refers to the result.
  Playback(const Playback&) = delete;
  Playback& operator=(const Playback&) = delete;

  [[nodiscard]] int first_frame() const { return result_.first_frame(); }
  [[nodiscard]] int last_frame() const { return result_.last_frame(); }
  [[nodiscard]] const std::string& mesh() const { return mesh_; }
  // Only a drape has fit maps.
  [[nodiscard]] std::string frame(int index, bool with_crossings, bool with_fit);

 private:
  Result result_;
  std::shared_ptr<const Topology> topology_;
  std::string mesh_;
  std::optional<FitGauge> gauge_;  // once it is needed
};

}  // namespace sateen::viewer

#pragma once

#include "host/garment/drape/drape.h"
#include "host/results/drape/looks.h"
#include "host/results/recorder.h"

namespace sateen {

// Writes a drape's result. Until finish() returns, an earlier result stays as it was.
class DrapeRecorder {
 public:
  // Throws at once, and not after a long drape, if the result could not be put in `folder`.
  DrapeRecorder(const std::filesystem::path& folder, bool overwrite, bool with_frames);

  // Each copies the file that an input was read from. Garments come in the outfit's order.
  void add_garment(const Wearable& wearable, const std::filesystem::path& file);
  void add_measurements(const std::filesystem::path& file);
  void add_looks(OutfitLooks looks);
  // Of the last stage, from its frame 0.
  void add_frame(std::span<const float> positions);
  // Judges the drape, draws it and publishes the result. `threads` is as in EngineOptions.
  Recording finish(const Drape& drape, double resolution, int threads = 0);

 private:
  void add_input(const std::string& name, std::string_view bytes);

  ResultFolder folder_;
  bool with_frames_;
  int garments_ = 0;
  OutfitLooks looks_;
  std::optional<NpyWriter<float>> frames_;
};

}  // namespace sateen

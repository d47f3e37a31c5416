// From files to a result folder: the work of `sateen drape`.
#pragma once

#include "host/results/drape/drape_recorder.h"
#include "host/results/drape/motion_file.h"

namespace sateen {

// Each is named for its option.
struct DrapeRequest : MotionRequest {
  std::vector<std::string> garments;
  std::string body;
  std::optional<std::string> body_group;
  double body_scale = 1;
  std::array<double, 3> body_rotate{};  // a rotation vector, in degrees
  std::optional<std::string> measurements;
  std::vector<std::string> fabrics;
  std::vector<std::string> looks;
  std::optional<std::string> size;
  double resolution = 0.01;  // m
  bool frames = false;
  std::filesystem::path folder;  // that the files of fabrics are relative to
  std::vector<std::string> overrides;
  EngineOptions engine;
  Pack* pack = nullptr;
};

MeshSource load_body(const DrapeRequest& request, std::vector<std::string>& warnings);

class DrapeJob {
 public:
  // Reads the inputs, and throws Error for a bad one.
  explicit DrapeJob(DrapeRequest request);

  // Of the inputs. The report's warnings start with them.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  // Throws at once, and not after a long drape, if the result could not be put in `folder`.
  void open(const std::filesystem::path& folder, bool overwrite);
  // Drapes, and publishes the result. Throws WriteError for the disk, and Error for inputs that do not go together.
  Recording play(const DrapeWatcher& watcher = {});
  // Once it has played.
  [[nodiscard]] const std::string& device() const { return device_; }

 private:
  DrapeRequest request_;
  std::vector<Wearable> outfit_;
  OutfitLooks looks_;
  MeshSource body_;
  std::optional<MovingBody> motion_;
  DrapeOptions options_;
  std::vector<std::string> warnings_;
  std::optional<DrapeRecorder> recorder_;
  std::string device_;
};

}  // namespace sateen

#pragma once

#include <filesystem>
#include <functional>
#include <map>

#include "host/apps/batch/job.h"
#include "host/garment/drape/drape.h"
#include "host/scene/file/mesh_library.h"

namespace sateen::batch {

// Reads jobs' inputs as their workers would, and simulates nothing. What many jobs share is read once.
class Rehearsal {
 public:
  // That of the jobs file.
  explicit Rehearsal(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Throws Error for a job that would end with bad_input before its first step.
  void check(const Job& job);

 private:
  void check_drape(const Job& job);
  void check_scene(const Job& job);
  void once(const std::string& key, const std::function<void()>& read);

  std::filesystem::path folder_;
  std::map<std::string, std::string> problems_;                // empty for what was read well
  std::map<std::string, std::vector<Wearable>> outfits_;       // by their files and size
  std::map<std::filesystem::path, LentMeshes::Table> meshes_;  // of each scene
};

// Throws for an export that no result could give, or that would replace one of its files.
void check_exports(const Job& job);

}  // namespace sateen::batch

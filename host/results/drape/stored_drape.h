// The files that a drape's result has besides those of a run.
#pragma once

#include <map>

#include "host/formats/npy.h"
#include "host/garment/drape/drape.h"
#include "host/results/render/texture.h"

namespace sateen {

inline constexpr const char* kGarmentsFile = "garments.json";
inline constexpr const char* kBoxFile = "box.npy";
inline constexpr const char* kPanelFile = "panel.npy";
inline constexpr const char* kStrainFile = "strain.npy";
inline constexpr const char* kBodyDistanceFile = "body_distance.npy";
inline constexpr const char* kFrontFile = "front.png";
inline constexpr const char* kBackFile = "back.png";
inline constexpr const char* kMeasurementsFile = "inputs/measurements.yaml";

// Where a result keeps the copy of a garment's file.
std::string input_file(const std::string& garment, bool is_pattern);

// Writes garments.json, box.npy and panel.npy. `cloth` is all garments, with a group for each panel.
void write_garments(const std::filesystem::path& folder, const Drape& drape, const Mesh& cloth);

[[noreturn]] void reject_mismatch(const std::filesystem::path& file);

template <class T>
std::vector<T> read_array(const std::filesystem::path& file, const NpyShape& shape) {
  NpyReader<T> reader(file);
  if (reader.shape() != shape) reject_mismatch(file);
  return reader.read_all();
}

// Vertices are counted within the garment.
struct StoredGarment {
  std::string name;
  std::optional<std::string> pattern;  // its file's text
  Mesh mesh;                           // its UVs and groups are those of the whole outfit
  render::Looks looks;
  std::vector<Vec3d> box_points;
  std::vector<std::string> panels;      // of each vertex
  std::vector<std::vector<int>> seams;  // the vertices of each stitch
  std::map<std::string, std::vector<int>> labels;
};

struct StoredDrape {
  std::vector<StoredGarment> garments;
  std::optional<std::string> measurements;  // their file's text
};

// Throws unless the folder holds the whole result of a drape.
StoredDrape read_drape(const std::filesystem::path& folder);

}  // namespace sateen

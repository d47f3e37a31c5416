// Patterns of rectangles, in centimetres.
#pragma once

#include <nlohmann/json.hpp>

#include "host/garment/pattern/mannequin.h"
#include "host/garment/pattern/pattern.h"
#include "host/scene/description.h"

namespace sateen::test {

struct Tube {
  double x = 0;  // of its middle
  double top = 110;
  double width = 44;
  double length = 30;
  double depth = 22;  // of its front and back from the middle
};

// Each tube is a front and a back, with a waist label at the top. Its first stitch is on its +x side.
inline Pattern tubes(const std::vector<Tube>& tubes, bool labelled = true) {
  using Json = nlohmann::json;
  Json pattern{{"panels", Json::object()}, {"stitches", Json::array()}};
  for (const Tube& tube : tubes) {
    const std::string name = std::to_string(pattern["stitches"].size());
    const double half = tube.width / 2;
    Json edges;
    for (int k = 0; k < 4; ++k) edges.push_back({{"endpoints", {k, (k + 1) % 4}}});
    if (labelled) edges[2]["label"] = "lower_interface";
    for (const int side : {1, -1}) {
      pattern["panels"][name + (side > 0 ? "_front" : "_back")] = {
          {"translation", {tube.x, tube.top, side * tube.depth}},
          {"rotation", {0, side > 0 ? 0 : 180, 0}},
          {"vertices", {{-half, -tube.length}, {half, -tube.length}, {half, 0}, {-half, 0}}},
          {"edges", edges}};
    }
    for (const int edge : {1, 3}) {
      pattern["stitches"].push_back(Json::array(
          {Json{{"panel", name + "_front"}, {"edge", edge}}, Json{{"panel", name + "_back"}, {"edge", 4 - edge}}}));
    }
  }
  std::vector<std::string> warnings;
  return parse_pattern(Json{{"pattern", pattern}, {"properties", {{"units_in_meter", 100}}}}.dump(), "tubes.json",
                       warnings);
}

inline MeshSource body_at(const Vec3d& feet = {}, double scale = 1) {
  static const Mesh kMannequin = mannequin();
  Mesh mesh = kMannequin;
  for (Vec3d& point : mesh.points) point = scale * point + feet;
  return {{}, std::make_shared<Mesh>(std::move(mesh))};
}

}  // namespace sateen::test

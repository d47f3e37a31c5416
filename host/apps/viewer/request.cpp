#include "host/apps/viewer/request.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sateen/error.h"

namespace sateen::viewer {
namespace {

using nlohmann::json;

constexpr double kMostIndex = 1e9;
constexpr double kFarthest = 1e9;    // m
constexpr double kMostSpeed = 1000;  // m/s, as in a scene

double number(const json& object, const char* key, double least, double most) {
  const auto value = object.at(key).get<double>();
  if (value < least || value > most) throw Error(fmt::format("{} is {}; give {} to {}", key, value, least, most));
  return value;
}

int index(const json& object, const char* key) { return static_cast<int>(number(object, key, 0, kMostIndex)); }

Request request_of(const json& document) {
  Request request;
  request.reset = document.value("reset", false);
  request.crossings = document.value("crossings", false);
  if (document.contains("scene")) request.scene = index(document, "scene");
  if (document.contains("frames")) request.frames = index(document, "frames");
  if (document.contains("fabric")) request.fabric = document["fabric"].get<std::string>();
  if (document.contains("wind")) {
    const json& wind = document["wind"];
    request.wind = Breeze{number(wind, "speed", 0, kMostSpeed), number(wind, "heading", -360, 360)};
  }
  if (document.contains("drag")) {
    auto target = document["drag"].at("target").get<std::array<double, 3>>();
    for (double& value : target) value = std::clamp(value, -kFarthest, kFarthest);
    request.drag = Drag{index(document["drag"], "vertex"), {target[0], target[1], target[2]}};
  }
  return request;
}

}  // namespace

Request parse_request(std::string_view json) {
  try {
    return request_of(json::parse(json));
  } catch (const json::exception& error) {
    throw Error(fmt::format("this is no request of the viewer's page: {}", error.what()));
  }
}

}  // namespace sateen::viewer

#include "host/garment/pattern/measurements.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <sstream>
#include <string_view>

#include "host/base/text_file.h"
#include "host/base/words.h"
#include "host/formats/scanner.h"
#include "sateen/error.h"

namespace sateen {
namespace {

namespace fs = std::filesystem;
using Measurements = std::map<std::string, double>;

// In centimetres. The height shows which unit a file is in.
constexpr double kLeastHeight = 30;
constexpr double kMostHeight = 300;
// GarmentCode's sampler stores the body's name among its numbers.
constexpr std::string_view kNameKey = "body_sample";

// YAML wants spaces, and as many on each line. People type tabs, and text from a web page has no-break spaces.
std::string evenly_indented(const std::string& text) {
  std::istringstream lines(text);
  std::string even;
  for (std::string line; std::getline(lines, line);) {
    for (const std::string_view blank : {"\xC2\xA0", "\t"}) {
      for (std::size_t at = 0; (at = line.find(blank, at)) != std::string::npos;) line.replace(at, blank.size(), " ");
    }
    even += line.erase(0, std::max<std::size_t>(line.find_first_not_of(' '), 1) - 1) + '\n';
  }
  return even;
}

std::optional<double> number_in(const YAML::Node& node) {
  double value = 0;
  return node.IsScalar() && parse_whole(node.Scalar(), value) && std::isfinite(value) ? std::optional(value)
                                                                                      : std::nullopt;
}

bool is_angle(std::string_view name) {
  return name.ends_with("_angle") || name.ends_with("_incl") || name.ends_with("_inclination");
}

std::string place_of(const fs::path& file, const YAML::Mark& mark) {
  return fmt::format("{}:{}", file.string(), mark.line + 1);
}

void add_measurement(Measurements& body, const YAML::Node& key, const YAML::Node& given, const fs::path& file) {
  const std::string name = lower_case(key.Scalar());
  if (name == kNameKey) return;
  const std::string place = place_of(file, key.Mark());
  const std::optional<double> value = number_in(given);
  if (!value || name.empty()) {
    throw Error(fmt::format(
        "{}: `{}: {}` is not a measurement; write a name and a number of centimetres, as in `height: 171.5`", place,
        excerpt(name), excerpt(given.Scalar())));
  }
  if (name == "height" && (*value < kLeastHeight || *value > kMostHeight)) {
    throw Error(fmt::format("{}: the height is {}; write every length in centimetres, and a height from {} to {}",
                            place, *value, kLeastHeight, kMostHeight));
  }
  if (!body.emplace(name, is_angle(name) ? *value : *value / 100).second) {
    throw Error(fmt::format("{}: {} is given twice; keep one", place, excerpt(name)));
  }
}

Measurements measurements_in(const YAML::Node& document, const fs::path& file) {
  Measurements body;
  if (!document.IsMap()) return body;
  for (const auto& entry : document) {
    if (lower_case(entry.first.Scalar()) == "body" && entry.second.IsMap()) {
      for (const auto& own : entry.second) add_measurement(body, own.first, own.second, file);
    } else if (!body.empty() && number_in(entry.second)) {
      throw Error(fmt::format("{}: `{}` is outside `body:`; indent it like the lines above",
                              place_of(file, entry.first.Mark()), excerpt(entry.first.Scalar())));
    }
  }
  return body;
}

}  // namespace

Measurements load_measurements(const fs::path& file) {
  Measurements body;
  try {
    body = measurements_in(YAML::Load(evenly_indented(read_text(file))), file);
  } catch (const YAML::Exception& error) {
    throw Error(fmt::format("{}: {}; write `body:`, then lines such as `height: 171.5`", place_of(file, error.mark),
                            error.msg));
  }
  if (body.empty()) {
    throw Error(
        fmt::format("{}: no measurements; write `body:`, then indented lines such as `height: 171.5`", file.string()));
  }
  return body;
}

}  // namespace sateen

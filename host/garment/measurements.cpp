#include "host/garment/measurements.h"

#include <fmt/core.h>

#include <cmath>
#include <optional>
#include <sstream>
#include <string_view>

#include "host/io/scanner.h"
#include "host/io/text_file.h"
#include "host/io/words.h"
#include "sateen/error.h"

namespace sateen {
namespace {

// In centimetres. The height shows which unit a file is in.
constexpr double kLeastHeight = 30;
constexpr double kMostHeight = 300;

// Without the blanks and quotes around it.
std::string_view bare(std::string_view text) {
  constexpr std::string_view kWrapping = " \t\"'";
  const std::size_t first = text.find_first_not_of(kWrapping);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(kWrapping) + 1 - first);
}

// Text that was copied from a web page has no-break spaces.
std::string with_plain_spaces(std::string text) {
  constexpr std::string_view kNoBreak = "\xC2\xA0";
  for (std::size_t at = text.find(kNoBreak); at != std::string::npos; at = text.find(kNoBreak, at)) {
    text.replace(at, kNoBreak.size(), "  ");
  }
  return text;
}

std::optional<double> number_in(std::string_view text) {
  double value = 0;
  return parse_whole(text, value) && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

bool is_angle(std::string_view name) {
  return name.ends_with("_angle") || name.ends_with("_incl") || name.ends_with("_inclination");
}

void add_measurement(std::map<std::string, double>& body, std::string_view line, const std::string& place) {
  const std::size_t colon = line.find(':');
  const std::string name(bare(line.substr(0, colon)));
  const std::optional<double> value =
      colon == std::string_view::npos ? std::nullopt : number_in(bare(line.substr(colon + 1)));
  if (!value || name.empty()) {
    throw Error(
        fmt::format("{}: `{}` is not a measurement; write a name and a number of centimetres, as in "
                    "`height: 171.5`",
                    place, excerpt(bare(line))));
  }
  if (name == "height" && (*value < kLeastHeight || *value > kMostHeight)) {
    throw Error(fmt::format("{}: the height is {}; write every length in centimetres, and a height from {} to {}",
                            place, *value, kLeastHeight, kMostHeight));
  }
  if (!body.emplace(name, is_angle(name) ? *value : *value / 100).second) {
    throw Error(fmt::format("{}: {} is given twice; keep one", place, excerpt(name)));
  }
}

}  // namespace

std::map<std::string, double> load_measurements(const std::filesystem::path& file) {
  std::map<std::string, double> body;
  std::istringstream lines(read_text(file));
  bool in_body = false;
  std::string line;
  for (int number = 1; std::getline(lines, line); ++number) {
    line = with_plain_spaces(line.substr(0, line.find('#')));
    if (bare(line).empty()) continue;
    if (line[0] != ' ' && line[0] != '\t') {
      if (in_body && number_in(bare(line.substr(line.find(':') + 1)))) {
        throw Error(fmt::format("{}:{}: `{}` is outside `body:`; indent it like the lines above", file.string(), number,
                                excerpt(line)));
      }
      in_body = bare(line.substr(0, line.rfind(':'))) == "body";
    } else if (in_body) {
      add_measurement(body, line, fmt::format("{}:{}", file.string(), number));
    }
  }
  if (body.empty()) {
    throw Error(
        fmt::format("{}: no measurements; write `body:`, then indented lines such as `height: 171.5`", file.string()));
  }
  return body;
}

}  // namespace sateen

#include "host/formats/override.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "host/base/words.h"
#include "host/formats/json_text.h"
#include "sateen/error.h"

namespace sateen {
namespace {

using nlohmann::json;

std::optional<std::size_t> as_index(std::string_view step) {
  std::size_t index = 0;
  const char* const last = std::to_address(step.end());
  const auto [end, error] = std::from_chars(std::to_address(step.begin()), last, index);
  if (error != std::errc{} || end != last) return std::nullopt;
  return index;
}

json& step_into(json& parent, std::string_view step, std::string_view place) {
  const std::optional<std::size_t> index = as_index(step);
  if (step.empty() || step.find('[') != std::string_view::npos) {
    throw Error(fmt::format("{}: write the path with single dots, as in cloths.0.scale", place));
  }
  if (parent.is_object() || (parent.is_null() && !index)) return parent[std::string(step)];
  if (!parent.is_array() && !parent.is_null()) {
    throw Error(fmt::format("{}: \"{}\" is asked of a single value; set that value as a whole", place, excerpt(step)));
  }
  if (!index || *index > parent.size()) {
    throw Error(fmt::format("{}: \"{}\" is asked of a list of {}; use an index from 0, or set the whole list", place,
                            excerpt(step), parent.size()));
  }
  return parent[*index];
}

// Text that opens a list, an object or a string must be JSON, so that a slip in it is not taken for a word.
json parse_value(std::string_view text, std::string_view place) {
  if (text.find_first_of("[{\"") == 0 || json::accept(text)) return parse_json(text, place);
  return std::string(text);
}

}  // namespace

void apply_override(json& document, std::string_view setting, std::string_view name) {
  const std::string place = fmt::format("{}: --set {}", name, excerpt(setting));
  const std::size_t equals = setting.find('=');
  const std::string_view path = setting.substr(0, equals);
  if (equals == std::string_view::npos || std::ranges::count(path, '.') >= kMaxJsonDepth) {
    throw Error(place + ": write PATH=VALUE, as in time.frames=30");
  }
  json* target = &document;
  for (std::size_t start = 0; start <= path.size();) {
    const std::string_view step = path.substr(start, path.find('.', start) - start);
    target = &step_into(*target, step, place);
    start += step.size() + 1;
  }
  *target = parse_value(setting.substr(equals + 1), place);
}

}  // namespace sateen

#include "host/apps/batch/draws.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "host/apps/batch/digest.h"
#include "host/formats/field.h"

namespace sateen::batch {
namespace {

using nlohmann::json;

constexpr Limits kAnyNumber{-1e15, 1e15};
constexpr Limits kAnyPositive{1e-30, 1e15};

// Libraries differ in the last bit of exp and log, and must still agree on a job.
double rounded(double value) {
  const std::string text = fmt::format("{:.9g}", value);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

template <class Read>
std::array<double, 2> ends_of(const Field& field, const Read& read) {
  const std::vector<Field> ends = field.elements();
  if (ends.size() != 2 || read(ends[0]) > read(ends[1])) field.fail("write [least, most]");
  return {read(ends[0]), read(ends[1])};
}

bool is_range(const json& value) {
  if (!value.is_object() || value.size() != 1 || value.begin()->is_object()) return false;
  const std::string& kind = value.begin().key();
  return kind == "uniform" || kind == "log_uniform" || kind == "integer" || kind == "choice";
}

// `share` is from 0 to less than 1.
json draw(const json& range, double share, std::string_view place) {
  const std::string& kind = range.begin().key();
  const Field field = Field(range, place)[kind];
  if (kind == "choice") {
    const std::size_t count = field.elements().size();
    if (count == 0) field.fail("list the values to choose from");
    return range.front()[static_cast<std::size_t>(share * static_cast<double>(count))];
  }
  if (kind == "integer") {
    constexpr int kMost = std::numeric_limits<int>::max();
    const auto [low, high] = ends_of(field, [](const Field& end) -> double { return end.integer(-kMost, kMost); });
    return static_cast<int>(low + std::floor(share * (high - low + 1)));
  }
  const bool linear = kind == "uniform";
  const auto [low, high] =
      ends_of(field, [&](const Field& end) { return end.number(linear ? kAnyNumber : kAnyPositive); });
  return std::clamp(rounded(linear ? low + share * (high - low) : low * std::pow(high / low, share)), low, high);
}

void draw_within(json& value, const std::string& path, std::uint64_t seed, std::string_view place) {
  if (!path.empty() && is_range(value)) {
    const double share = std::ldexp(static_cast<double>(digest(path, seed) >> 11U), -53);
    value = draw(value, share, fmt::format("{}: {}", place, path));
    draw_within(value, path + '.', seed, place);  // a choice may be among ranges
  } else if (value.is_structured()) {
    for (const auto& member : value.items()) {
      if (!member.value().is_structured()) continue;
      draw_within(member.value(), path.empty() ? member.key() : path + '.' + member.key(), seed, place);
    }
  }
}

}  // namespace

void draw_ranges(json& job, std::uint64_t seed, std::string_view place) { draw_within(job, "", seed, place); }

}  // namespace sateen::batch

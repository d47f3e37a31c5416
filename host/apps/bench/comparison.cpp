#include "host/apps/bench/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "host/apps/bench/results.h"
#include "host/base/text_file.h"
#include "host/base/words.h"
#include "host/formats/field.h"
#include "host/formats/json_text.h"
#include "sateen/error.h"

namespace sateen::bench {
namespace {

constexpr Limits kAmount{0, std::numeric_limits<double>::max()};
constexpr Limits kTime{1e-12, std::numeric_limits<double>::max()};
constexpr std::array kWorkCounts{"worlds",   "warmup",         "frames",        "retries", "vertex_updates_per_frame",
                                 "contacts", "layer_contacts", "particle_pairs"};

struct Result {
  std::string name;
  std::string simd;
  std::string device;
  std::string status;
  std::string hash;
  Spread wall;
  double cpu = 0;
  double memory = 0;
  std::optional<double> error;
  std::vector<std::pair<std::string, std::string>> work;  // what must be equal, by its key
};

struct Results {
  std::string origin;
  std::vector<Result> all;
};

Spread read_spread(const Field& field) {
  return {field["median"].number(kTime), field["min"].number(kTime), field["max"].number(kTime)};
}

Result read_result(const Field& field, bool fixed_work) {
  Result result{printable(field["name"].text()),
                field["simd"].text(),
                field["device"].text(),
                printable(field["status"].text()),
                field["hash"].text(),
                read_spread(field["wall_per_frame"]),
                field["cpu_per_frame"]["median"].number(kAmount),
                field["memory"].number(kAmount),
                field["error"] ? std::optional(field["error"]["value"].number(kAmount)) : std::nullopt,
                {{"scene_hash", field["scene_hash"].text()}, {"fixed_work", fixed_work ? "true" : "false"}}};
  for (const char* key : kWorkCounts) result.work.emplace_back(key, fmt::format("{}", field[key].number(kAmount)));
  return result;
}

Results read_results(const std::string& file) {
  const nlohmann::json document = parse_json(read_text(file), file);
  const Field root(document, file);
  if (!document.is_object() || !root["results"]) {
    throw Error(file + " holds no benchmark results; write some with `sateen bench --json FILE`");
  }
  if (root["version"].integer(1, std::numeric_limits<int>::max()) > kResultsVersion) {
    root["version"].fail("a newer Sateen wrote this; compare with that one");
  }
  const Field gpu = root["machine"]["gpu"];
  Results results{
      fmt::format("{}: commit {} on {}", file, root["commit"].text(), gpu ? gpu.text() : root["machine"]["cpu"].text()),
      {}};
  for (const Field& field : root["results"].elements()) {
    results.all.push_back(read_result(field, root["fixed_work"].boolean()));
  }
  return results;
}

// `--simd all` gives a name several results.
const Result* counterpart(const Result& result, const Results& others) {
  const Result* found = nullptr;
  for (const Result& other : others.all) {
    if (other.name == result.name && (found == nullptr || found->simd != result.simd)) found = &other;
  }
  return found;
}

std::string ratio(std::optional<double> a, std::optional<double> b) {
  return a && b && *b > 0 ? fmt::format("{:.2f}", *a / *b) : "-";
}

std::string ratio_row(const Result& a, const Result& b) {
  const bool overlap = a.wall.min <= b.wall.max && b.wall.min <= a.wall.max;
  return fmt::format("{:<16}{:>12.3f}{:>12.3f}{:>8}{}{:>8}{:>8}{:>8}  {}\n", a.name, 1000 * a.wall.median,
                     1000 * b.wall.median, ratio(a.wall.median, b.wall.median), overlap ? '~' : ' ',
                     ratio(a.cpu, b.cpu), ratio(a.memory, b.memory), ratio(a.error, b.error),
                     a.hash == b.hash ? "same" : "different");
}

// A line for each reason why the ratios mislead.
std::string objections(const Result& a, const Result& b) {
  std::string text;
  for (std::size_t k = 0; k < a.work.size(); ++k) {
    const auto& [key, value] = a.work[k];
    if (value == b.work[k].second) continue;
    text += fmt::format("  UNEQUAL WORK: {} is {} in A and {} in B\n", key, value, b.work[k].second);
  }
  if (a.status != "ok" || b.status != "ok") text += fmt::format("  FAILED: {} in A, {} in B\n", a.status, b.status);
  return text;
}

std::string left_out(const Results& results, const Results& others, char label) {
  std::string text;
  for (const Result& result : results.all) {
    if (counterpart(result, others) == nullptr) text += fmt::format("{:<16}only in {}\n", result.name, label);
  }
  return text;
}

}  // namespace

Comparison compare(const std::string& file_a, const std::string& file_b) {
  const Results first = read_results(file_a);
  const Results second = read_results(file_b);
  Comparison comparison;
  std::string rows;
  for (const Result& a : first.all) {
    const Result* b = counterpart(a, second);
    if (b == nullptr) continue;
    const std::string faults = objections(a, *b);
    comparison.fair &= faults.empty();
    rows += ratio_row(a, *b) + faults;
    if (a.device != b->device) rows += fmt::format("  on {} in A and {} in B\n", a.device, b->device);
  }
  if (rows.empty()) throw Error(fmt::format("{} and {} share no case; run the same cases for both", file_a, file_b));
  comparison.table = fmt::format("A is {}\nB is {}\nRatios are A over B. With ~ the repeats' times overlap.\n\n",
                                 first.origin, second.origin) +
                     fmt::format("{:<16}{:>12}{:>12}{:>8} {:>8}{:>8}{:>8}  {}\n", "case", "A ms", "B ms", "wall", "CPU",
                                 "memory", "error", "bits") +
                     rows + left_out(first, second, 'A') + left_out(second, first, 'B');
  return comparison;
}

}  // namespace sateen::bench

#include "host/apps/batch/plan.h"

#include <fmt/core.h>
#include <glob.h>

#include <algorithm>
#include <limits>
#include <span>

#include "host/apps/batch/digest.h"
#include "host/apps/batch/draws.h"
#include "host/apps/batch/layout.h"
#include "host/base/input_limits.h"
#include "host/base/text_file.h"
#include "host/base/words.h"
#include "host/formats/json_text.h"
#include "host/formats/override.h"
#include "sateen/error.h"

namespace sateen::batch {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr auto kCommands = std::to_array<std::string_view>({"run", "drape"});

json fields_of(const fs::path& file) {
  constexpr std::string_view kSuffix = "_specification";  // GarmentCode's
  std::string name = file.stem();
  if (name.ends_with(kSuffix) && name != kSuffix) name.resize(name.size() - kSuffix.size());
  const fs::path folder = file.has_parent_path() ? file.parent_path() : ".";
  return {{"path", file.string()},
          {"name", name},
          {"folder", folder.string()},
          {"folder_name", folder.filename().string()}};
}

// A job's own keys decide before those of the defaults, which may serve jobs of both commands.
std::string_view command_of(const Field& entry, const Field& defaults) {
  for (const Field& field : {entry["command"], defaults["command"]}) {
    if (field) return kCommands[field.choice(kCommands)];
  }
  return entry["scene"] || (defaults["scene"] && !entry["garments"]) ? "run" : "drape";
}

void merge_set(json& job, const json& set) {
  if (set.empty()) return;
  if (job["set"].is_null()) job["set"] = json::object();
  if (job["set"].is_object()) job["set"].update(set);
}

std::vector<std::string> glob_in(const fs::path& folder, std::string pattern) {
  std::ranges::replace(pattern, '\\', '/');
  const std::string prefix = fs::path(pattern).is_absolute() ? "" : (folder / "").string();
  std::string escaped;
  for (const char letter : prefix)
    escaped.append(std::string_view("*?[\\").find(letter) == std::string_view::npos ? "" : "\\") += letter;
  glob_t found{};
  glob((escaped + pattern).c_str(), GLOB_NOSORT, nullptr, &found);
  std::vector<std::string> paths;
  for (const char* path : std::span(found.gl_pathv, found.gl_pathc))
    paths.emplace_back(std::string_view(path).substr(prefix.size()));
  globfree(&found);
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

Plan::Plan(std::string_view text, std::string source, const Glob& glob, const std::vector<std::string>& overrides)
    : source_(std::move(source)), document_(parse_json(text, source_)) {
  const Field root(document_, source_);
  if (root["version"] && root["version"].integer(1, std::numeric_limits<int>::max()) > kBatchVersion) {
    root["version"].fail(fmt::format("this Sateen reads jobs up to version {}; install a newer one", kBatchVersion));
  }
  root.allow_keys({"version", "defaults", "jobs"});
  root["defaults"].allow_keys(keys_of(""));
  static_cast<void>(root["defaults"]["set"].keys());
  for (const Field& entry : root["jobs"].elements()) add_entry(entry, glob);
  if (size_ == 0) root["jobs"].fail(R"(list the jobs, as in [{"name": "flag", "scene": "flag.json"}])");
  if (!root["defaults"]) document_["defaults"] = json::object();
  for (const std::string& setting : overrides) {
    // Read as any --set is, under a key that has no dots to follow.
    const std::size_t equals = setting.find('=');
    json holder = json::object();
    apply_override(holder, equals == std::string::npos ? setting : "value" + setting.substr(equals), source_);
    overrides_[setting.substr(0, equals)] = holder["value"];
  }
}

Plan::Axis Plan::read_axis(const Field& field, const json& value, const Glob& glob) {
  Axis axis;
  if (value.is_array() && !value.empty()) {
    axis.values = value;
  } else if (value.is_object() && value.size() == 1) {
    field.allow_keys({"glob", "count"});
    if (field["count"]) return {{}, field["count"].integer(1, kMaxJobs), {}};
    for (const std::string& path : glob(field["glob"].text())) axis.values.push_back(fields_of(path));
    if (axis.values.empty()) field["glob"].fail("no file matches; paths are relative to the jobs file");
  } else {
    field.fail(R"(write a list of values, {"glob": "patterns/*.json"} or {"count": 10})");
  }
  axis.count = static_cast<int>(axis.values.size());
  return axis;
}

void Plan::add_entry(const Field& field, const Glob& glob) {
  if (!field) field.fail(R"(write a job, as in {"name": "flag", "scene": "flag.json"})");
  std::vector<std::string_view> known = keys_of(command_of(field, Field(document_, source_)["defaults"]));
  known.insert(known.end(), {"name", "each"});
  field.allow_keys(known);
  static_cast<void>(field["set"].keys());
  Entry entry{size_, {}};
  double count = 1;
  for (const std::string_view key : field["each"].keys()) {
    const Field axis = field["each"][key];
    if (key.empty() || key.find_first_of(".{}") != std::string_view::npos)
      axis.fail("name the axis without dots or braces");
    entry.axes.push_back(read_axis(axis, document_["jobs"][entries_.size()]["each"][std::string(key)], glob));
    entry.axes.back().name = key;
    count *= entry.axes.back().count;
  }
  if (size_ + count > kMaxJobs) {
    field.fail(fmt::format("this makes {:.9g} jobs, over the limit of {}; split the batch", size_ + count, kMaxJobs));
  }
  size_ += static_cast<int>(count);
  entries_.push_back(std::move(entry));
}

Plan::Position Plan::locate(int index) const {
  const auto entry = std::prev(std::ranges::upper_bound(entries_, index, {}, &Entry::first));
  Position position;
  position.entry = entry - entries_.begin();
  position.place = fmt::format("{}: jobs.{}", source_, position.entry);
  int rest = index - entry->first;
  for (std::size_t axis = entry->axes.size(); axis-- > 0;) {
    const auto& [name, count, values] = entry->axes[axis];
    position.point.emplace(name, values.is_null() ? json(rest % count) : values[rest % count]);
    rest /= count;
  }
  return position;
}

std::string Plan::name_at(const Position& position) const {
  const Field given = Field(document_.at("jobs")[position.entry], position.place)["name"];
  if (position.point.empty()) return read_name(given);
  std::string pattern;
  for (const auto& axis : position.point) pattern += (pattern.empty() ? "{" : "-{") + axis.first + '}';
  const json named{{"name", fill_in_name(given ? given.text() : pattern, position.point, position.place)}};
  return read_name(Field(named, position.place)["name"]);
}

std::string Plan::name(int index) const { return name_at(locate(index)); }

Job Plan::job(int index) const {
  const Position position = locate(index);
  const json& own = document_.at("jobs")[position.entry];
  const json& defaults = document_.at("defaults");
  const std::string_view command = command_of(Field(own, position.place), Field(defaults, source_));
  json entry = json::object();
  for (const std::string_view key : keys_of(command)) {
    if (const auto found = defaults.find(key); found != defaults.end()) entry[found.key()] = *found;
  }
  for (const auto& [key, value] : own.items()) {
    if (key == "set" && value.is_object()) {
      merge_set(entry, value);
    } else if (key != "name" && key != "each") {
      entry[key] = value;
    }
  }
  entry["command"] = command;

  std::string name = name_at(position);
  const std::string place = fmt::format("{} ({})", position.place, excerpt(name));
  if (!position.point.empty()) fill_in(entry, position.point, place);
  merge_set(entry, overrides_);
  draw_ranges(entry, seed_of(name), place);
  return read_job(std::move(name), std::move(entry), place);
}

void Plan::check() const {
  std::vector<std::pair<std::uint64_t, int>> names(size_);
  for (int index = 0; index < size_; ++index) names[index] = {digest(job(index).name), index};
  std::ranges::sort(names);
  for (int place = 1; place < size_; ++place) {
    const int first = names[place - 1].second;
    const int second = names[place].second;
    if (names[place - 1].first != names[place].first || name(first) != name(second)) continue;
    throw Error(fmt::format(
        "{}: the name \"{}\" is also that of a job in jobs.{}; give each its own{}", locate(second).place,
        excerpt(name(first)), locate(first).entry,
        locate(second).point.empty() ? "" : ", with every {axis} in it, or {axis.folder_name} for files of one name"));
  }
}

Plan load_plan(const fs::path& file, const std::vector<std::string>& overrides) {
  std::error_code error;
  if (const std::uintmax_t size = fs::file_size(file, error); !error && size > kMaxTextBytes) {
    throw Error(fmt::format("{}: the file is over {} MiB; split it, or write a product with \"each\"", file.string(),
                            kMaxTextBytes >> 20U));
  }
  const auto glob = [&](const std::string& pattern) { return glob_in(file.parent_path(), pattern); };
  Plan plan(read_text(file), file.string(), glob, overrides);
  plan.check();
  return plan;
}

}  // namespace sateen::batch

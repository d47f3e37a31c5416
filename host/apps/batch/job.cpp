#include "host/apps/batch/job.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "host/apps/batch/digest.h"
#include "host/apps/batch/layout.h"
#include "host/base/words.h"
#include "host/scene/file/scene_format.h"
#include "sateen/error.h"

namespace sateen::batch {
namespace {

using nlohmann::json;

constexpr std::size_t kLongestName = 255;  // bytes, as most file systems have it
constexpr int kMostShards = 1'000'000;
constexpr int kLargestSize = 1'000'000;  // of a graded pattern, whose name may be written as a number
constexpr Limits kTimeout{1e-3, 1e9};
constexpr Limits kMemory{1e6, 1e15};

bool is_unfit(char letter) {
  return letter == '/' || letter == '\\' || letter == '\x7F' || static_cast<unsigned char>(letter) < ' ';
}

std::string read_plain_name(const Field& field) {
  std::string name = field.text();
  if (std::ranges::any_of(name, is_unfit) || name.front() == '.') {
    field.fail("write a plain name, with no slash, no control character and no dot at its start");
  }
  if (name.size() > kLongestName) field.fail(fmt::format("write a name of at most {} bytes", kLongestName));
  return name;
}

void check_path(const Field& field) {
  if (field.text().find('\0') != std::string::npos) field.fail("write a path with no zero byte");
}

// One value stands for a list of one.
void make_list(json& entry, const char* key) {
  if (entry.contains(key) && !entry[key].is_array()) entry[key] = json::array({entry[key]});
}

void check_motion(const Field& root) {
  if (root["motion"]) check_path(root["motion"]);
  if (const Field clip = root["motion_clip"]; clip && !clip.is_text()) static_cast<void>(clip.integer(0, kMaxFrames));
  static_cast<void>(root["motion_fps"].number_or(1, kFrameRate));
  for (const char* key : {"motion_start", "motion_length", "pose"}) {
    static_cast<void>(root[key].number_or(0, kZeroOrMore));
  }
}

void check_drape(const Field& root) {
  const std::vector<Field> garments = root["garments"].elements();
  if (garments.empty()) root["garments"].fail("list the patterns or sewn meshes, innermost first");
  std::ranges::for_each(garments, check_path);
  if (!root["body"]) root["body"].fail("give the body's mesh file, or \"mannequin\"");
  check_path(root["body"]);
  if (root["measurements"]) check_path(root["measurements"]);
  if (root["body_group"]) static_cast<void>(root["body_group"].text());
  for (const char* key : {"fabric", "look"}) {
    for (const Field& choice : root[key].elements()) static_cast<void>(choice.text());
  }
  if (const Field size = root["size"]; size && !size.is_text()) static_cast<void>(size.integer(0, kLargestSize));
  for (const char* key : {"body_scale", "resolution"}) static_cast<void>(root[key].number_or(1, kPositive));
  if (root["body_rotate"]) static_cast<void>(root["body_rotate"].vector({-360, 360}));
  if (root["frames"]) static_cast<void>(root["frames"].boolean());
  check_motion(root);
}

std::pair<std::string, ExportOptions> read_export(const Field& field) {
  if (field.is_text()) return {read_plain_name(field), {}};
  field.allow_keys({"file", "format", "frame", "size", "azimuth", "elevation", "map", "views"});
  ExportOptions options;
  if (field["format"]) options.format = field["format"].text();
  if (field["frame"]) options.frame = field["frame"].integer(0, kMaxFrames);
  if (field["size"]) options.size = field["size"].text();
  if (field["azimuth"]) options.azimuth = field["azimuth"].number(kCoordinate);
  if (field["elevation"]) options.elevation = field["elevation"].number({-90, 90});
  if (field["map"]) options.map = field["map"].text();
  if (field["views"]) options.views = field["views"].integer(1, kMaxFrames);
  return {read_plain_name(field["file"]), options};
}

}  // namespace

std::vector<std::string> Job::overrides() const {
  std::vector<std::string> result;
  if (!settings.contains("set")) return result;
  for (const auto& [path, value] : settings.at("set").items()) {
    result.push_back(path + '=' + value.dump(-1, ' ', false, json::error_handler_t::replace));
  }
  return result;
}

std::vector<std::pair<std::string, ExportOptions>> Job::exports() const {
  std::vector<std::pair<std::string, ExportOptions>> result;
  for (const Field& field : Field(settings, name)["export"].elements()) result.push_back(read_export(field));
  return result;
}

std::vector<std::string_view> keys_of(std::string_view command) {
  std::vector<std::string_view> keys{"command", "set", "export", "thumbnail", "timeout", "memory", "retry"};
  if (command != "drape") keys.emplace_back("scene");
  if (command != "run") {
    keys.insert(keys.end(), {"garments", "body", "body_group", "body_scale", "body_rotate", "measurements", "fabric",
                             "look", "size", "resolution", "frames", "motion", "motion_clip", "motion_fps",
                             "motion_start", "motion_length", "pose"});
  }
  return keys;
}

Job read_job(std::string name, json entry, std::string_view place) {
  std::erase_if(entry.get_ref<json::object_t&>(), [](const auto& member) { return member.second.is_null(); });
  for (const char* key : {"garments", "fabric", "look", "export"}) make_list(entry, key);
  const Field root(entry, place);
  if (root["command"].is("drape")) {
    check_drape(root);
  } else {
    if (!root["scene"]) root["scene"].fail("give the scene's file, relative to the jobs file");
    check_path(root["scene"]);
  }
  static_cast<void>(root["set"].keys());
  std::ranges::for_each(root["export"].elements(), read_export);
  if (root["thumbnail"]) static_cast<void>(root["thumbnail"].boolean());

  Job job{std::move(name), {}};
  if (root["timeout"]) job.timeout = root["timeout"].number(kTimeout);
  if (root["memory"]) job.memory = root["memory"].number(kMemory);
  if (root["retry"]) job.retry = root["retry"].boolean();
  for (const char* key : {"timeout", "memory", "retry"}) entry.erase(key);
  job.settings = std::move(entry);
  return job;
}

std::string read_name(const Field& field) {
  std::string name = read_plain_name(field);
  const std::string lower = lower_case(name);
  if (lower == kSummaryFile || lower == kGalleryFile || (lower.starts_with("results") && lower.ends_with(".jsonl"))) {
    field.fail("the batch writes a file of this name; choose another");
  }
  return name;
}

std::string fit_for_name(std::string_view text) {
  std::string name(text);
  std::ranges::replace_if(name, is_unfit, '_');
  // A file's name need not be UTF-8, and the records that quote it must be.
  return json::parse(json(name).dump(-1, ' ', false, json::error_handler_t::replace));
}

// 53 bits, which any reader of JSON keeps.
std::uint64_t seed_of(std::string_view name) { return digest(name) >> 11U; }

bool Shard::holds(std::string_view name) const {
  return count == 0 || digest(name) % count == static_cast<std::uint64_t>(index);
}

Shard parse_shard(std::string_view text) {
  const auto number = [](std::string_view digits) {
    int value = -1;
    const char* const end = std::to_address(digits.end());
    return std::from_chars(std::to_address(digits.begin()), end, value).ptr == end ? value : -1;
  };
  const std::size_t slash = text.find('/');
  const Shard shard{number(text.substr(0, slash)),
                    slash == std::string_view::npos ? 0 : number(text.substr(slash + 1))};
  if (shard.index < 0 || shard.index >= shard.count || shard.count > kMostShards) {
    throw Error(fmt::format("--shard {}: write I/N, as in 0/8, with I from 0 to N - 1 and N up to {}", excerpt(text),
                            kMostShards));
  }
  return shard;
}

}  // namespace sateen::batch

#include "host/apps/batch/record.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "host/apps/batch/layout.h"
#include "host/formats/json_text.h"
#include "sateen/error.h"

namespace sateen::batch {
namespace {

using nlohmann::json;
using nlohmann::ordered_json;

ordered_json outline_of(const Record& record) {
  return {{"version", kBatchVersion},    {"name", record.name},          {"status", record.status},
          {"message", record.message},   {"seed", seed_of(record.name)}, {"hash", record.hash},
          {"settings", record.settings}, {"quality", record.quality},    {"attempts", record.attempts},
          {"time", record.time},         {"warnings", record.warnings}};
}

}  // namespace

bool Record::has_thumbnail() const { return std::ranges::count(files, kThumbnailFile) > 0; }

std::string json_text(const ordered_json& value, int indent) {
  return value.dump(indent, ' ', false, json::error_handler_t::replace);
}

std::string record_json(const Record& record) {
  ordered_json whole = outline_of(record);
  whole.update({{"timeout", record.timeout}, {"memory", record.memory}, {"files", record.files}});
  return json_text(whole, 2) + '\n';
}

std::string results_line(const Record& record) { return json_text(outline_of(record)) + '\n'; }

std::optional<Record> parse_record(std::string_view text, std::string_view name) {
  // A value from an axis may stand deep in a job, and copying one recurses.
  bool shallow = true;
  const auto watch_depth = [&](int depth, json::parse_event_t /*event*/, json& /*value*/) {
    return shallow = shallow && depth <= 4 * kMaxJsonDepth;
  };
  try {
    json whole = json::parse(text, watch_depth);
    if (!shallow) return std::nullopt;
    if (whole.at("version").get<double>() > kBatchVersion) {
      throw Error(fmt::format("{}: a later Sateen wrote this; install that one, or choose another folder", name));
    }
    return Record{whole.at("name"),
                  whole.at("status"),
                  whole.at("message"),
                  whole.at("hash"),
                  std::move(whole.at("settings")),
                  whole.at("quality"),
                  whole.at("attempts"),
                  whole.at("timeout"),
                  whole.at("memory"),
                  whole.at("time"),
                  whole.at("files"),
                  whole.value("warnings", std::vector<std::string>{})};
  } catch (const json::exception&) {
    return std::nullopt;
  }
}

std::optional<Record> read_record(const std::filesystem::path& file) {
  const std::ifstream in(file, std::ios::binary);
  if (!in) return std::nullopt;
  std::ostringstream text;
  text << in.rdbuf();
  return parse_record(text.view(), file.native());
}

}  // namespace sateen::batch

// What came of a job: its job.json or failure.json, and its line in results.jsonl.
#pragma once

#include <filesystem>
#include <optional>

#include "host/apps/batch/job.h"

namespace sateen::batch {

// Besides the statuses of a result. Only the last has one.
inline constexpr const char* kStatusPending = "pending";
inline constexpr const char* kStatusBadInput = "bad_input";
inline constexpr const char* kStatusCrashed = "crashed";
inline constexpr const char* kStatusKilled = "killed";
inline constexpr const char* kStatusTimedOut = "timed_out";
inline constexpr const char* kStatusOutOfMemory = "out_of_memory";
inline constexpr const char* kStatusExportFailed = "export_failed";

struct Record {
  std::string name;
  std::string status;
  std::string message{};
  std::string hash{};  // of the settings and inputs
  nlohmann::json settings = nlohmann::json::object();
  std::string quality{};                // of the result; empty without one
  std::vector<std::string> attempts{};  // the statuses of those before this one, at lower qualities
  double timeout = 0;                   // s
  double memory = 0;                    // bytes
  double time = 0;                      // s
  std::vector<std::string> files{};     // in the job's folder
  std::vector<std::string> warnings{};  // of the result

  [[nodiscard]] bool has_result() const { return !quality.empty(); }
  [[nodiscard]] bool has_thumbnail() const;
};

std::string record_json(const Record& record);
std::string results_line(const Record& record);

// Empty for one that is missing or damaged. Throws for one of a later version.
std::optional<Record> parse_record(std::string_view text, std::string_view name);
std::optional<Record> read_record(const std::filesystem::path& file);

// Never throws for text that is not UTF-8, as a file's name may be.
std::string json_text(const nlohmann::ordered_json& value, int indent = -1);

}  // namespace sateen::batch

// One job of a batch (docs/batches.md).
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "host/formats/field.h"
#include "host/results/export/export.h"

namespace sateen::batch {

struct Job {
  std::string name;
  // All that decides the result: checked, with defaults filled in and ranges drawn. Paths are as written.
  nlohmann::json settings;
  double timeout = 0;  // s; 0 for none
  double memory = 0;   // bytes; 0 for no cap
  bool retry = false;  // a failed result, at the next quality

  [[nodiscard]] bool is_drape() const { return settings.at("command") == "drape"; }
  // Each is PATH=VALUE, as for --set.
  [[nodiscard]] std::vector<std::string> overrides() const;
  [[nodiscard]] std::vector<std::pair<std::string, ExportOptions>> exports() const;
};

// The keys that a job of this command may have; for an empty command, those of both.
std::vector<std::string_view> keys_of(std::string_view command);

// Checks a job whose command is known. `place` is for messages.
Job read_job(std::string name, nlohmann::json entry, std::string_view place);

// The text, if it can name a job's folder inside the output folder and nothing else.
std::string read_name(const Field& field);
std::string fit_for_name(std::string_view text);

std::uint64_t seed_of(std::string_view name);

struct Shard {
  int index = 0;
  int count = 0;  // 0 for the whole batch

  [[nodiscard]] bool holds(std::string_view name) const;
};

// From "I/N".
Shard parse_shard(std::string_view text);

}  // namespace sateen::batch

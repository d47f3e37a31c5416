#pragma once

#include <filesystem>
#include <functional>

#include "host/apps/batch/job.h"
#include "host/apps/batch/placeholders.h"

namespace sateen::batch {

inline constexpr int kMaxJobs = 10'000'000;

// A jobs file. Jobs are made when they are asked for, so a product takes no memory.
class Plan {
 public:
  // The paths that match a pattern.
  using Glob = std::function<std::vector<std::string>(const std::string& pattern)>;

  // Checks the outline and counts the jobs. Each of `overrides` is PATH=VALUE, and goes into every job's "set".
  Plan(std::string_view text, std::string source, const Glob& glob, const std::vector<std::string>& overrides = {});

  // Throws unless every job is well formed and has a name of its own. It reads none of their files.
  void check() const;

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] std::string name(int index) const;
  [[nodiscard]] Job job(int index) const;

 private:
  struct Axis {
    std::string name;
    int count = 0;
    nlohmann::json values;  // null where they are the numbers from 0
  };

  struct Entry {
    int first = 0;  // job
    std::vector<Axis> axes;
  };

  struct Position {
    std::size_t entry = 0;
    Point point;
    std::string place;  // for messages
  };

  static Axis read_axis(const Field& field, const nlohmann::json& value, const Glob& glob);
  void add_entry(const Field& field, const Glob& glob);
  [[nodiscard]] Position locate(int index) const;
  [[nodiscard]] std::string name_at(const Position& position) const;

  std::string source_;
  nlohmann::json document_;
  nlohmann::json overrides_ = nlohmann::json::object();
  std::vector<Entry> entries_;
  int size_ = 0;
};

// Read and checked. Globs are relative to the file.
Plan load_plan(const std::filesystem::path& file, const std::vector<std::string>& overrides);

}  // namespace sateen::batch

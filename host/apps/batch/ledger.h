// Tells what is left to do, from the records in the jobs' folders alone.
#pragma once

#include "host/apps/batch/inputs.h"
#include "host/apps/batch/record.h"

namespace sateen::batch {

// One try at a job.
struct Attempt {
  Job job;
  std::string hash;
  std::string quality{};               // empty for the job's own
  std::vector<std::string> earlier{};  // statuses, at lower qualities

  [[nodiscard]] Record record(std::string status, std::string message) const;
  // The status is timed_out or out_of_memory.
  [[nodiscard]] Record over_limit(std::string_view status) const;
};

class Ledger {
 public:
  Ledger(std::filesystem::path inputs, std::filesystem::path out) : hasher_(std::move(inputs)), out_(std::move(out)) {}

  // Nothing, if the job is done. Throws if something else has the name of its folder.
  std::optional<Attempt> next_attempt(Job job);
  // The same answer, but it hashes no inputs of a job that never ran.
  bool is_done(const Job& job);
  // Whether its latest record is of other settings or inputs, or of a result that is no longer whole.
  bool is_outdated(const Job& job);
  // Forgets a failure with inputs that have since been put back as the job's result had them.
  void drop_outdated_failure(const Job& job);

 private:
  InputHasher hasher_;
  std::filesystem::path out_;
};

// The quality at which a result is to be tried again, if it is.
std::optional<std::string> retry_quality(const Job& job, const Record& result);

// The latest record in a job's folder, whether or not its inputs have changed since.
Record latest_record(const std::filesystem::path& out, const std::string& name);

}  // namespace sateen::batch

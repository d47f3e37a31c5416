#include "host/apps/batch/ledger.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "host/apps/batch/layout.h"
#include "host/results/report.h"
#include "host/results/safekeeping.h"
#include "host/scene/file/scene_format.h"
#include "sateen/error.h"

namespace sateen::batch {
namespace {

namespace fs = std::filesystem;

// False for a job that never ran.
bool has_folder(const fs::path& folder) {
  std::error_code error;
  const fs::file_status status = fs::symlink_status(folder, error);
  if (!fs::exists(status)) return false;
  if (fs::is_directory(status)) {
    // The first is tried twice, as another runner may just be putting a result in a failure's place.
    for (const char* file : {kJobFile, kFailureFile, kJobFile}) {
      if (exists(folder / file)) return true;
    }
    if (fs::is_empty(folder, error) || error) return false;
  }
  throw Error(fmt::format("{} is in the way, and is no job's result; move it, or rename the job", folder.string()));
}

// Whether the same job would fail in the same way again.
bool stands(const Record& failure, const Job& job) {
  if (failure.status == kStatusTimedOut) return job.timeout > 0 && job.timeout <= failure.timeout;
  if (failure.status == kStatusOutOfMemory) return job.memory > 0 && job.memory <= failure.memory;
  return failure.status == kStatusBadInput;
}

bool is_current(const Record& result, const Attempt& attempt, const fs::path& folder) {
  return result.hash == attempt.hash && result.name == attempt.job.name && !damaged_file(folder, result.files);
}

}  // namespace

Record Attempt::record(std::string status, std::string message) const {
  return {job.name, std::move(status), std::move(message), hash, job.settings, "", earlier, job.timeout, job.memory};
}

Record Attempt::over_limit(std::string_view status) const {
  return record(std::string(status), status == kStatusTimedOut
                                         ? fmt::format(R"(it took over {:g} s; raise "timeout")", job.timeout)
                                         : fmt::format(R"(it took over {:g} bytes; raise "memory")", job.memory));
}

std::optional<std::string> retry_quality(const Job& job, const Record& result) {
  // No solver makes a garment larger, or mends an export.
  if (!job.retry || result.status == kStatusOk || result.status == "does_not_fit" ||
      result.status == kStatusExportFailed) {
    return std::nullopt;
  }
  const auto* const used = std::ranges::find(kQualityNames, result.quality);
  return kQualityNames.end() - used > 1 ? std::optional(std::string(used[1])) : std::nullopt;
}

std::optional<Attempt> Ledger::next_attempt(Job job) {
  const fs::path folder = out_ / job.name;
  std::string hash = hasher_.hash_of(job);
  Attempt attempt{std::move(job), std::move(hash)};
  if (!has_folder(folder)) return attempt;
  const std::optional<Record> failure = read_record(folder / kFailureFile);
  if (failure && failure->hash == attempt.hash && stands(*failure, attempt.job)) return std::nullopt;
  const std::optional<Record> result = read_record(folder / kJobFile);
  if (!result || !is_current(*result, attempt, folder)) return attempt;
  const std::optional<std::string> quality = retry_quality(attempt.job, *result);
  if (!quality) return std::nullopt;
  attempt.quality = *quality;
  attempt.earlier = result->attempts;
  attempt.earlier.push_back(result->status);
  return attempt;
}

bool Ledger::is_done(const Job& job) { return has_folder(out_ / job.name) && !next_attempt(job); }

bool Ledger::is_outdated(const Job& job) {
  const Record record = latest_record(out_, job.name);
  return record.status != kStatusPending && !is_current(record, {job, hasher_.hash_of(job)}, out_ / job.name);
}

void Ledger::drop_outdated_failure(const Job& job) {
  const fs::path file = out_ / job.name / kFailureFile;
  if (!exists(file)) return;
  const std::optional<Record> failure = read_record(file);
  if (!failure || failure->hash != hasher_.hash_of(job) || !stands(*failure, job)) fs::remove(file);
}

Record latest_record(const fs::path& out, const std::string& name) {
  for (const char* file : {kFailureFile, kJobFile}) {
    std::optional<Record> record = read_record(out / name / file);
    if (record && record->name == name) return *std::move(record);
  }
  return {name, kStatusPending};
}

}  // namespace sateen::batch

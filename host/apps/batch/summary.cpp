#include "host/apps/batch/summary.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/apps/batch/gallery.h"
#include "host/apps/batch/layout.h"
#include "host/apps/batch/ledger.h"
#include "host/base/file.h"
#include "host/results/report.h"

namespace sateen::batch {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kExamples = 3;

template <class Visit>
void for_each_record(const Plan& plan, const Shard& shard, const std::vector<int>& pending, const Folder& folder,
                     const Visit& visit) {
  for (int index = 0; index < plan.size(); ++index) {
    const std::string name = plan.name(index);
    if (!shard.holds(name)) continue;
    visit(std::ranges::binary_search(pending, index) ? Record{name, kStatusPending}
                                                     : latest_record(folder.path(), name));
  }
}

// Under a lock, so that the last runner to end writes last.
template <class Write>
void replace_files(Folder& folder, const std::string& log, const Write& write) {
  folder.lock(log);
  const fs::path scratch = folder.make_scratch();
  write(scratch);
  for (const std::string& file : files_in(scratch)) move_into_place(scratch / file, folder.path() / file);
  folder.unlock(log);
}

void count(const Record& record, Summary& summary) {
  ++summary.jobs;
  Summary::Kind& kind = summary.kinds[record.status];
  ++kind.count;
  if (record.status != kStatusOk && kind.first.size() < kExamples) kind.first.emplace_back(record.name, record.message);
  if (record.status != kStatusOk || record.warnings.empty()) return;
  ++summary.warned.count;
  if (summary.warned.first.size() < kExamples) summary.warned.first.emplace_back(record.name, record.warnings.front());
}

nlohmann::ordered_json examples_of(const Summary::Kind& kind) {
  nlohmann::ordered_json examples = nlohmann::ordered_json::array();
  for (const auto& [name, message] : kind.first) examples.push_back({{"name", name}, {"message", message}});
  return examples;
}

std::string summary_json(const Summary& summary) {
  nlohmann::ordered_json whole{{"version", kBatchVersion}, {"jobs", summary.jobs}};
  for (const auto& [status, kind] : summary.kinds) whole["statuses"][status] = kind.count;
  whole["examples"] = nlohmann::ordered_json::object();
  for (const auto& [status, kind] : summary.kinds) {
    if (!kind.first.empty()) whole["examples"][status] = examples_of(kind);
  }
  whole["warned"] = {{"jobs", summary.warned.count}, {"examples", examples_of(summary.warned)}};
  return json_text(whole, 2) + '\n';
}

}  // namespace

std::string log_of(const Shard& shard) {
  return shard.count == 0 ? kResultsFile : fmt::format("results-{}-of-{}.jsonl", shard.index, shard.count);
}

Summary write_summary(const Plan& plan, const Shard& shard, const std::vector<int>& pending, Folder& folder) {
  Summary summary;
  replace_files(folder, log_of(shard), [&](const fs::path& scratch) {
    OutputFile log(scratch / log_of(shard));
    std::optional<OutputFile> gallery;
    if (shard.count == 0) gallery.emplace(scratch / kGalleryFile).write(gallery_head());
    for_each_record(plan, shard, pending, folder, [&](const Record& record) {
      count(record, summary);
      log.write(results_line(record));
      if (gallery) gallery->write(gallery_entry(record));
    });
    log.close();
    if (!gallery) return;
    gallery->write(gallery_foot());
    gallery->close();
    write_file(scratch / kSummaryFile, summary_json(summary));
  });
  return summary;
}

void restart_log(const Plan& plan, const Shard& shard, const std::vector<int>& pending, Folder& folder) {
  replace_files(folder, log_of(shard), [&](const fs::path& scratch) {
    OutputFile log(scratch / log_of(shard));
    for_each_record(plan, shard, pending, folder, [&](const Record& record) {
      if (record.status != kStatusPending) log.write(results_line(record));
    });
    log.close();
  });
}

}  // namespace sateen::batch

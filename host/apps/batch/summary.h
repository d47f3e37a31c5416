// The files that tell of a whole batch. They are made from the jobs' records, and nothing reads them back.
#pragma once

#include <map>

#include "host/apps/batch/folder.h"
#include "host/apps/batch/plan.h"

namespace sateen::batch {

struct Summary {
  struct Kind {
    int count = 0;
    std::vector<std::pair<std::string, std::string>> first;  // names and messages of a few; none for the status ok
  };

  int jobs = 0;
  std::map<std::string, Kind> kinds;  // by status
  Kind warned;                        // the jobs that are ok, but have warnings
};

// results.jsonl, or a shard's own log.
std::string log_of(const Shard& shard);

// Writes the log afresh, and for the whole batch also the summary and the gallery. `pending` is sorted, and lists jobs
// whose records do not count.
Summary write_summary(const Plan& plan, const Shard& shard, const std::vector<int>& pending, Folder& folder);

// Leaves only the jobs that are done in the log, to which a runner then appends.
void restart_log(const Plan& plan, const Shard& shard, const std::vector<int>& pending, Folder& folder);

}  // namespace sateen::batch

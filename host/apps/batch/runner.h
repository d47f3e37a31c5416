// Keeps worker processes busy with a batch's jobs, and publishes what they leave.
#pragma once

#include <functional>

#include "host/apps/batch/folder.h"
#include "host/apps/batch/ledger.h"
#include "host/apps/batch/plan.h"

namespace sateen::batch {

// The command with which a runner starts this program as a worker.
inline constexpr const char* kWorkerCommand = "batch-worker";

struct Crew {
  std::vector<std::string> devices;  // one for each worker at a time
  int threads = 1;                   // of each
  int pack = 1;                      // the most jobs that one runs together
};

// Zero asks for what fills the machine. It does not depend on how many of the jobs are done, as reports name the
// threads.
Crew choose_crew(const std::string& device, int workers, int threads, int pack, int jobs);

struct Errand {
  const Plan* plan = nullptr;
  std::filesystem::path inputs;  // the folder of the jobs file
  std::string log;               // in the batch's folder
  Crew crew;
  std::function<void(const Record&)> on_end;  // of each job, whichever runner did it
  std::function<bool()> should_stop;
};

// Takes each job that ends out of `pending`, also if it throws. It waits for jobs that another runner has, and does
// them if that one dies. Throws WriteError if the disk is full.
void run_jobs(const Errand& errand, Ledger& ledger, Folder& folder, std::vector<int>& pending);

}  // namespace sateen::batch

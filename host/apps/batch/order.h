// What a runner asks of a worker process. The worker leaves each job's folder in `scratch`, with its record written
// last.
#pragma once

#include "host/apps/batch/ledger.h"

namespace sateen::batch {

// The exit code of a worker that could not write. Its standard error says why.
inline constexpr int kWorkerCannotWrite = 3;

struct Order {
  std::vector<Attempt> attempts;  // several are scenes, to be run as worlds of one simulation
  std::filesystem::path inputs;   // the folder of the jobs file
  std::string device;
  int threads = 1;
  int runner = 0;  // its process id
};

std::filesystem::path order_file(const std::filesystem::path& scratch);
void write_order(const Order& order, const std::filesystem::path& scratch);
Order read_order(const std::filesystem::path& scratch);

}  // namespace sateen::batch

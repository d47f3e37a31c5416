// What a runner asks of a worker process. The worker leaves each job's folder in `scratch`, with its record written
// last.
#pragma once

#include <atomic>

#include "host/apps/batch/ledger.h"

namespace sateen::batch {

// The exit code of a worker that could not write. Its standard error says why.
inline constexpr int kWorkerCannotWrite = 3;

struct Order {
  std::vector<Attempt> attempts;  // several are of one kind, to be run as worlds of one simulation
  std::filesystem::path inputs;   // the folder of the jobs file
  std::string device;
  int threads = 1;
  int runner = 0;  // its process id
  int lanes = 0;   // if not 0, the order is open: this many drapes go at a time, and more follow as they end
};

std::filesystem::path order_file(const std::filesystem::path& scratch);
void write_order(const Order& order, const std::filesystem::path& scratch);
Order read_order(const std::filesystem::path& scratch);

// The jobs of an open order have places, which count on from its first attempts.
void add_to_order(const Attempt& attempt, int place, const std::filesystem::path& scratch);
void close_order(const std::filesystem::path& scratch);
// It waits. Empty if the order was closed before that place, or `gives_up`.
std::optional<Attempt> await_attempt(int place, const std::filesystem::path& scratch,
                                     const std::atomic<bool>& gives_up);
// The worker is through with a job, whether or not it has left a record.
void hand_back(int place, const std::filesystem::path& scratch);
// True once.
bool take_back(int place, const std::filesystem::path& scratch);

}  // namespace sateen::batch

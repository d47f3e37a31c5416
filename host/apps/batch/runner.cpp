#include "host/apps/batch/runner.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <deque>
#include <map>
#include <memory>

#include "host/apps/batch/layout.h"
#include "host/apps/batch/order.h"
#include "host/apps/batch/process.h"
#include "host/base/stopwatch.h"
#include "host/base/thread_count.h"
#include "host/base/write_error.h"
#include "host/engine/hardware.h"

namespace sateen::batch {
namespace {

namespace fs = std::filesystem;

constexpr int kWatchInterval = 50;  // ms
constexpr int kPackOnGpu = 64;

// A job that a worker has.
struct Task {
  Attempt attempt;
  int index;  // in the plan
  Stopwatch stopwatch{};

  [[nodiscard]] double seconds() const { return stopwatch.wall(); }
};

struct Shift {
  std::map<int, Task> tasks;  // by their place in the order
  int places = 0;
  bool has_lanes = false;
  bool is_open = false;
  fs::path scratch;
  std::unique_ptr<Process> process;
  const char* stopped_as = nullptr;  // the status, if the runner killed it
};

// A process has no memory of one drape to measure.
bool fits_a_lane(const Job& job) { return job.is_drape() && job.memory == 0; }

// A pack has the tightest limit of its jobs, so that none ends well there and would not alone. A drape leaves its lane
// by itself when its time is up, unless it is stuck.
const char* broken_limit(const Shift& shift) {
  double memory = 0;
  for (const auto& [place, task] : shift.tasks) {
    const Job& job = task.attempt.job;
    if (job.timeout > 0 && task.seconds() > (shift.has_lanes ? 2 : 1) * job.timeout) return kStatusTimedOut;
    if (job.memory > 0 && memory == 0) memory = shift.process->peak_memory();
    if (job.memory > 0 && memory > job.memory) return kStatusOutOfMemory;
  }
  return nullptr;
}

Record failure_of(const Shift& shift, const Attempt& attempt, int status) {
  if (shift.stopped_as) return attempt.over_limit(shift.stopped_as);
  const std::string& words = shift.process->last_words();
  if (!WIFSIGNALED(status)) {
    return attempt.record(kStatusCrashed, fmt::format("it ended with exit code {}: {}", WEXITSTATUS(status), words));
  }
  const int signal = WTERMSIG(status);
  const bool from_outside = signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP;
  const std::string cause = fmt::format("it was ended by signal {} ({})", signal, strsignal(signal));
  if (from_outside) return attempt.record(kStatusKilled, cause + ", as when the machine runs out of memory");
  return attempt.record(kStatusCrashed, words.empty() ? cause : cause + ": " + words);
}

class Runner {
 public:
  Runner(const Errand& errand, Ledger& ledger, Folder& folder, std::vector<int>& pending)
      : errand_(&errand),
        ledger_(&ledger),
        folder_(&folder),
        pending_(&pending),
        ended_(errand.plan->size()),
        shifts_(errand.crew.devices.size()),
        pack_(errand.crew.pack) {}
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner() {
    std::erase_if(*pending_, [&](int index) { return ended_[index]; });
  }

  void run() {
    while (ended_count_ < pending_->size() && !errand_->should_stop()) {
      for (std::size_t slot = 0; slot < shifts_.size(); ++slot) {
        if (!shifts_[slot].process) start(shifts_[slot], errand_->crew.devices[slot]);
      }
      if (ended_count_ < pending_->size()) wait();
      for (Shift& shift : shifts_) watch(shift);
      if (next_ == pending_->size()) ask_again();
    }
  }

 private:
  void end(int index, const Record& record) {
    ended_[index] = true;
    ++ended_count_;
    errand_->on_end(record);
  }

  // Takes the job for this runner, if it is still to be done.
  std::optional<Attempt> claim(int index) {
    const Job job = errand_->plan->job(index);
    if (!folder_->try_lock(job.name)) {
      elsewhere_.push_back(index);
      return std::nullopt;
    }
    std::optional<Attempt> attempt = ledger_->next_attempt(job);
    if (attempt) return attempt;
    folder_->unlock(job.name);
    end(index, latest_record(folder_->path(), job.name));
    return std::nullopt;
  }

  void ask_again() {
    if (!alone_.empty()) return;
    alone_.assign(elsewhere_.begin(), elsewhere_.end());
    elsewhere_.clear();
  }

  void add(Shift& shift, int index) {
    if (std::optional<Attempt> attempt = claim(index))
      shift.tasks.emplace(shift.places++, Task{*std::move(attempt), index});
  }

  [[nodiscard]] bool has_next_for(const Shift& shift) const {
    if (next_ == pending_->size()) return false;
    if (shift.places == 0) return true;
    const Job next = errand_->plan->job((*pending_)[next_]);
    if (shift.has_lanes) return fits_a_lane(next);
    const Job& first = shift.tasks.begin()->second.attempt.job;
    return first.is_drape() ? fits_a_lane(first) && fits_a_lane(next) : !next.is_drape();
  }

  void fill(Shift& shift) {
    for (; shift.tasks.empty() && !alone_.empty(); alone_.pop_front()) add(shift, alone_.front());
    if (!shift.tasks.empty()) return;
    // Packs shrink at the end, so that no worker is idle.
    const std::size_t size = std::clamp<std::size_t>((pending_->size() - next_) / shifts_.size(), 1, pack_);
    while (shift.tasks.size() < size && has_next_for(shift)) add(shift, (*pending_)[next_++]);
  }

  void start(Shift& shift, const std::string& device) {
    fill(shift);
    if (shift.tasks.empty()) return;
    Order order{{}, fs::absolute(errand_->inputs / "."), device, errand_->crew.threads, getpid()};
    for (auto& [place, task] : shift.tasks) {
      order.attempts.push_back(task.attempt);
      task.stopwatch = {};
    }
    shift.is_open = shift.has_lanes = shift.places > 1 && order.attempts.front().job.is_drape();
    if (shift.has_lanes) order.lanes = errand_->crew.pack;
    shift.scratch = folder_->make_scratch();
    write_order(order, shift.scratch);
    shift.process = std::make_unique<Process>(std::vector<std::string>{"sateen", kWorkerCommand, shift.scratch});
  }

  // Publishes the drapes that have ended, and gives their lanes to the next.
  void refill(Shift& shift) {
    std::erase_if(shift.tasks, [&](const auto& entry) {
      if (!take_back(entry.first, shift.scratch)) return false;
      collect(shift, entry.second, 0);
      pack_ = std::min(pack_ + 1, errand_->crew.pack);
      return true;
    });
    while (shift.is_open && std::ssize(shift.tasks) < pack_) {
      shift.is_open = has_next_for(shift);
      const int place = shift.places;
      shift.is_open ? add(shift, (*pending_)[next_++]) : close_order(shift.scratch);
      if (shift.places > place) add_to_order(shift.tasks.at(place).attempt, place, shift.scratch);
    }
  }

  void wait() const {
    std::vector<pollfd> outputs;
    for (const Shift& shift : shifts_) {
      if (shift.process) outputs.push_back({shift.process->descriptor(), POLLIN, 0});
    }
    poll(outputs.data(), outputs.size(), kWatchInterval);
  }

  void watch(Shift& shift) {
    if (!shift.process) return;
    const std::optional<int> status = shift.process->status();
    if (!status) {
      if (shift.has_lanes) refill(shift);
      if (!shift.stopped_as) shift.stopped_as = broken_limit(shift);
      if (shift.stopped_as) shift.process->kill();
      return;
    }
    // Its drapes may have been too many for the device's memory.
    if (shift.has_lanes && *status != 0) pack_ = std::max(pack_ / 2, 2);
    for (const auto& [place, task] : shift.tasks) collect(shift, task, *status);
    std::error_code ignored;
    fs::remove_all(shift.scratch, ignored);
    if (cannot_write(*status)) throw WriteError(shift.process->last_words());
    shift = {};
  }

  static bool cannot_write(int status) { return WIFEXITED(status) && WEXITSTATUS(status) == kWorkerCannotWrite; }

  void collect(const Shift& shift, const Task& task, int status) {
    const Job& job = task.attempt.job;
    const int index = task.index;
    Record record = latest_record(shift.scratch, job.name);
    if (record.status == kStatusPending) {
      // Ctrl-C reaches the workers too. And which job of a pack ended it is not known until each has run alone.
      if (cannot_write(status) || errand_->should_stop() || shift.places > 1) {
        alone_.push_back(index);
        return;
      }
      record = failure_of(shift, task.attempt, status);
      record.time = task.seconds();
    }
    if (record.has_result()) {
      folder_->publish(job.name, shift.scratch / job.name);
    } else {
      folder_->publish_failure(record);
    }
    if (record.has_result() && retry_quality(job, record)) {
      alone_.push_back(index);
      return;
    }
    end(index, record);
    folder_->append(errand_->log, results_line(record));
    folder_->unlock(job.name);
  }

  const Errand* errand_;
  Ledger* ledger_;
  Folder* folder_;
  std::vector<int>* pending_;
  std::size_t next_ = 0;  // in `pending_`
  std::vector<bool> ended_;
  std::size_t ended_count_ = 0;
  std::deque<int> alone_;       // to be run next, and in no pack
  std::vector<int> elsewhere_;  // with other runners
  std::vector<Shift> shifts_;
  int pack_;  // the most jobs that a worker has at a time
};

}  // namespace

Crew choose_crew(const std::string& device, int workers, int threads, int pack, int jobs) {
  std::vector<int> gpus = choose_gpus(device);
  if (!gpus.empty() && device == "auto") gpus = choose_gpus("cuda:all");
  const int cores = thread_count(0);
  // Processes only take turns on a GPU.
  if (workers == 0) workers = gpus.empty() ? std::max(1, cores / std::max(threads, 1)) : static_cast<int>(gpus.size());
  workers = std::clamp(jobs, 1, workers);
  Crew crew{{}, threads > 0 ? threads : std::max(1, cores / workers), pack};
  // On the CPU each world has its own arrays and core, and a pack gains nothing.
  if (pack == 0) crew.pack = gpus.empty() ? 1 : kPackOnGpu;
  for (int worker = 0; worker < workers; ++worker) {
    crew.devices.push_back(gpus.empty() ? "cpu" : fmt::format("cuda:{}", gpus[worker % gpus.size()]));
  }
  return crew;
}

void run_jobs(const Errand& errand, Ledger& ledger, Folder& folder, std::vector<int>& pending) {
  Runner(errand, ledger, folder, pending).run();
}

}  // namespace sateen::batch

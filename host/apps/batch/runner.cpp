#include "host/apps/batch/runner.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <deque>
#include <memory>

#include "cuda/device.h"
#include "host/apps/batch/layout.h"
#include "host/apps/batch/order.h"
#include "host/apps/batch/process.h"
#include "host/base/thread_count.h"
#include "host/base/write_error.h"
#include "host/engine/device_choice.h"

namespace sateen::batch {
namespace {

namespace fs = std::filesystem;

constexpr int kWatchInterval = 50;  // ms
// Meshing, checks and files keep a job on the CPU for a while, in which others can use the GPU.
constexpr int kWorkersPerGpu = 4;
constexpr int kPackOnGpu = 64;

struct Shift {
  Order order;
  std::vector<int> indices;  // in the plan
  fs::path scratch;
  std::unique_ptr<Process> process;
  const char* stopped_as = nullptr;  // the status, if the runner killed it
};

// A pack has the tightest limit of its jobs, so that none ends well there and would not alone.
const char* broken_limit(const Shift& shift) {
  double memory = 0;
  for (const Attempt& attempt : shift.order.attempts) {
    const Job& job = attempt.job;
    if (job.timeout > 0 && shift.process->seconds() > job.timeout) return kStatusTimedOut;
    if (job.memory > 0 && memory == 0) memory = shift.process->peak_memory();
    if (job.memory > 0 && memory > job.memory) return kStatusOutOfMemory;
  }
  return nullptr;
}

Record failure_of(const Shift& shift, int status) {
  const Attempt& attempt = shift.order.attempts.front();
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
        shifts_(errand.crew.devices.size()) {}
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

  void fill(Shift& shift) {
    std::vector<Attempt>& attempts = shift.order.attempts;
    const auto add = [&](int index) {
      std::optional<Attempt> attempt = claim(index);
      if (!attempt) return;
      attempts.push_back(*std::move(attempt));
      shift.indices.push_back(index);
    };
    for (; attempts.empty() && !alone_.empty(); alone_.pop_front()) add(alone_.front());
    if (!attempts.empty()) return;
    // Packs shrink at the end, so that no worker is idle.
    const std::size_t size =
        std::clamp<std::size_t>((pending_->size() - next_) / shifts_.size(), 1, errand_->crew.pack);
    while (next_ < pending_->size() && attempts.size() < size) {
      const int index = (*pending_)[next_];
      if (!attempts.empty() && (attempts.front().job.is_drape() || errand_->plan->job(index).is_drape())) return;
      ++next_;
      add(index);
    }
  }

  void start(Shift& shift, const std::string& device) {
    shift.order = {{}, fs::absolute(errand_->inputs / "."), device, errand_->crew.threads, getpid()};
    fill(shift);
    if (shift.indices.empty()) return;
    shift.scratch = folder_->make_scratch();
    write_order(shift.order, shift.scratch);
    shift.process = std::make_unique<Process>(std::vector<std::string>{"sateen", kWorkerCommand, shift.scratch});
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
      if (!shift.stopped_as) shift.stopped_as = broken_limit(shift);
      if (shift.stopped_as) shift.process->kill();
      return;
    }
    for (std::size_t place = 0; place < shift.indices.size(); ++place) collect(shift, place, *status);
    std::error_code ignored;
    fs::remove_all(shift.scratch, ignored);
    if (cannot_write(*status)) throw WriteError(shift.process->last_words());
    shift = {};
  }

  static bool cannot_write(int status) { return WIFEXITED(status) && WEXITSTATUS(status) == kWorkerCannotWrite; }

  void collect(const Shift& shift, std::size_t place, int status) {
    const Job& job = shift.order.attempts[place].job;
    const int index = shift.indices[place];
    Record record = latest_record(shift.scratch, job.name);
    if (record.status == kStatusPending) {
      // Ctrl-C reaches the workers too. And which job of a pack ended it is not known until each has run alone.
      if (cannot_write(status) || errand_->should_stop() || shift.indices.size() > 1) {
        alone_.push_back(index);
        return;
      }
      record = failure_of(shift, status);
      record.time = shift.process->seconds();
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
};

}  // namespace

Crew choose_crew(const std::string& device, int workers, int threads, int pack, int jobs) {
  const std::optional<int> gpu = choose_gpu(device);
  const int gpus = gpu && device == "auto" ? find_cuda_devices().count : static_cast<int>(gpu.has_value());
  const int cores = thread_count(0);
  if (workers == 0) {
    workers = std::max(1, cores / std::max(threads, 1));
    if (gpu) workers = std::clamp(workers, gpus, kWorkersPerGpu * gpus);
  }
  workers = std::clamp(jobs, 1, workers);
  Crew crew{{}, threads > 0 ? threads : std::max(1, cores / workers), pack};
  // On the CPU each world has its own arrays and core, and a pack gains nothing.
  if (pack == 0) crew.pack = gpu ? kPackOnGpu : 1;
  for (int worker = 0; worker < workers; ++worker) {
    crew.devices.push_back(gpu ? fmt::format("cuda:{}", *gpu + worker % gpus) : "cpu");
  }
  return crew;
}

void run_jobs(const Errand& errand, Ledger& ledger, Folder& folder, std::vector<int>& pending) {
  Runner(errand, ledger, folder, pending).run();
}

}  // namespace sateen::batch

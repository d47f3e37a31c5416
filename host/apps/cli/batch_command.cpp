#include <fmt/core.h>

#include <cstdio>

#include "host/apps/batch/layout.h"
#include "host/apps/batch/order.h"
#include "host/apps/batch/rehearsal.h"
#include "host/apps/batch/runner.h"
#include "host/apps/batch/summary.h"
#include "host/apps/batch/worker.h"
#include "host/apps/cli/commands.h"
#include "host/apps/cli/console.h"
#include "host/apps/cli/progress.h"
#include "host/apps/cli/signals.h"
#include "host/base/write_error.h"

namespace sateen::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kMostNamed = 20;  // failures, one by one

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

class BatchCommand {
 public:
  explicit BatchCommand(const BatchArguments& arguments)
      : arguments_(&arguments),
        shard_(arguments.shard ? batch::parse_shard(*arguments.shard) : batch::Shard{}),
        plan_(batch::load_plan(arguments.jobs, arguments.overrides)),
        inputs_(fs::path(arguments.jobs).parent_path()),
        ledger_(inputs_, arguments.out) {
    batch::require_batch_folder(arguments.out);
  }

  Exit rehearse() {
    find_pending();
    const batch::Crew crew = choose_crew();
    batch::Rehearsal rehearsal(inputs_);
    int bad = 0;
    for_each_job([&](int /*index*/, const batch::Job& job) {
      try {
        rehearsal.check(job);
      } catch (const Error& error) {
        if (++bad <= kMostNamed) note_error(fmt::format("job {}: {}", job.name, error.what()));
      }
    });
    if (bad > kMostNamed) note(fmt::format("and {} more", bad - kMostNamed));
    answer(fmt::format("{}; {} with bad input", plan_in_words(crew), bad));
    return bad == 0 ? Exit::kDone : Exit::kBadInput;
  }

  Exit summarise() {
    if (!fs::is_directory(arguments_->out)) throw Error(arguments_->out + ": there is no such folder; name a batch's");
    batch::Folder folder(arguments_->out);
    for_each_job([&](int index, const batch::Job& job) {
      if (ledger_.is_outdated(job)) pending_.push_back(index);
    });
    return report(batch::write_summary(plan_, {}, pending_, folder));
  }

  Exit run() {
    find_pending();
    const batch::Crew crew = choose_crew();
    batch::Folder folder(arguments_->out);
    for (const int index : with_failures_) ledger_.drop_outdated_failure(plan_.job(index));
    note(plan_in_words(crew));
    catch_stop_signals();
    try {
      if (!pending_.empty()) run_pending(crew, folder);
      if (stop_requested()) note("interrupted; the same command goes on from here");
      return report(batch::write_summary(plan_, shard_, pending_, folder));
    } catch (const WriteError& error) {
      note_error(error.what());
      note(fmt::format(
          "the batch stopped with {} to do. Finished results are whole, and the same command goes on from them",
          count_of(pending_.size(), "job")));
      return Exit::kFailed;
    }
  }

 private:
  template <class Visit>
  void for_each_job(const Visit& visit) const {
    for (int index = 0; index < plan_.size(); ++index) {
      if (shard_.count == 0 || shard_.holds(plan_.name(index))) visit(index, plan_.job(index));
    }
  }

  void find_pending() {
    for_each_job([&](int index, const batch::Job& job) {
      ++jobs_;
      if (!ledger_.is_done(job)) {
        pending_.push_back(index);
      } else if (fs::exists(fs::path(arguments_->out) / job.name / batch::kFailureFile)) {
        with_failures_.push_back(index);
      }
    });
  }

  [[nodiscard]] batch::Crew choose_crew() const {
    const EngineOptions& engine = arguments_->engine;
    return batch::choose_crew(engine.device, arguments_->workers, engine.threads, arguments_->pack, plan_.size());
  }

  [[nodiscard]] std::string plan_in_words(const batch::Crew& crew) const {
    std::string devices;
    for (const std::string& device : std::set(crew.devices.begin(), crew.devices.end())) {
      devices += (devices.empty() ? "" : ", ") + device;
    }
    return fmt::format("{}: {} done, {} to run, {} at a time on {} with {} each", count_of(jobs_, "job"),
                       jobs_ - pending_.size(), pending_.size(), crew.devices.size(), devices,
                       count_of(crew.threads, "thread"));
  }

  void run_pending(const batch::Crew& crew, batch::Folder& folder) {
    batch::restart_log(plan_, shard_, pending_, folder);
    Progress progress(std::ssize(pending_), 0, "job");
    int failures = 0;
    const auto on_end = [&](const batch::Record& record) {
      if (record.status != kStatusOk && ++failures <= kMostNamed) {
        progress.wipe();
        note(fmt::format("job {}: {}: {}", record.name, record.status, record.message));
      }
      progress.count_frame();
    };
    batch::run_jobs({&plan_, inputs_, batch::log_of(shard_), crew, on_end, stop_requested}, ledger_, folder, pending_);
  }

  static std::string names_of(const batch::Summary::Kind& kind) {
    std::string names;
    for (const auto& example : kind.first) names += (names.empty() ? "" : ", ") + example.first;
    return kind.count > std::ssize(kind.first) ? names + ", ..." : names;
  }

  [[nodiscard]] Exit report(const batch::Summary& summary) const {
    bool all_ok = true;
    for (const auto& [status, kind] : summary.kinds) {
      answer(fmt::format("{:>7} {}{}", kind.count, status, kind.first.empty() ? "" : ": " + names_of(kind)));
      all_ok = all_ok && status == kStatusOk;
    }
    if (summary.warned.count > 0) {
      note(fmt::format("warnings in {} of the jobs that are ok: {}", summary.warned.count, names_of(summary.warned)));
    }
    const bool is_whole = shard_.count == 0;
    note(fmt::format("see {}{}",
                     (fs::path(arguments_->out) / (is_whole ? batch::kGalleryFile : batch::log_of(shard_))).string(),
                     is_whole ? "" : "; --summary merges the shards"));
    return all_ok ? Exit::kDone : Exit::kFailed;
  }

  const BatchArguments* arguments_;
  batch::Shard shard_;
  batch::Plan plan_;
  fs::path inputs_;
  batch::Ledger ledger_;
  std::size_t jobs_ = 0;  // of the shard
  std::vector<int> pending_;
  std::vector<int> with_failures_;  // among those that are done
};

}  // namespace

Exit run_batch(const BatchArguments& arguments) {
  BatchCommand command(arguments);
  if (arguments.dry_run) return command.rehearse();
  return arguments.summary ? command.summarise() : command.run();
}

std::optional<int> work_for_batch(int argc, char** argv) {
  if (argc != 3 || std::string_view(argv[1]) != batch::kWorkerCommand) return std::nullopt;
  try {
    batch::work(argv[2]);
    return 0;
  } catch (const WriteError& error) {
    std::fputs(error.what(), stderr);
    return batch::kWorkerCannotWrite;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}

}  // namespace sateen::cli

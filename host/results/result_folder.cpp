#include "host/results/result_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "host/base/file.h"
#include "host/results/report.h"
#include "sateen/error.h"

namespace sateen {
namespace {

namespace fs = std::filesystem;
using Files = std::vector<std::string>;

constexpr const char* kStaging = ".sateen-partial";
constexpr const char* kReplaced = ".sateen-replaced";  // holds the old result for the moment of the swap
constexpr const char* kLiveCheckpoint = ".checkpoint";

bool is_taken(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

bool make_folder(const fs::path& folder) {
  std::error_code error;
  const bool created = fs::create_directories(folder, error);
  if (error) throw_write_error(folder, error);
  return created;
}

// The report is last, as it is what makes a folder a result.
Files with_report_last(Files files) {
  std::ranges::stable_partition(files, [](const std::string& file) { return file != kReportFile; });
  return files;
}

bool is_file_of(const fs::path& folder, const std::string& file) {
  return is_taken(folder / file) && !is_directory(folder / file);
}

Files files_of_result(const fs::path& folder) {
  const std::optional<ReportSummary> report = read_report(folder);
  if (!report) return {};
  Files files = report->files;
  std::erase_if(files, [&](const std::string& file) { return !is_file_of(folder, file); });
  return files;
}

void require_free_in(const fs::path& folder, const Files& files) {
  const Files replaceable = files_of_result(folder);
  for (const std::string& file : files) {
    const fs::path parent = (folder / file).parent_path();
    const bool blocked = is_taken(parent) && !fs::is_directory(parent);
    if (blocked || (is_taken(folder / file) && std::ranges::count(replaceable, file) == 0)) {
      throw Error(fmt::format("{} is in the way, and is no part of an earlier result; move it or choose another folder",
                              (blocked ? parent : folder / file).string()));
    }
  }
}

struct Move {
  fs::path from, to;
};

void move_all_or_none(const std::vector<Move>& moves) {
  for (std::size_t done = 0; done < moves.size(); ++done) {
    std::error_code error;
    fs::create_directories(moves[done].to.parent_path(), error);
    if (!error) fs::rename(moves[done].from, moves[done].to, error);
    if (!error) continue;
    for (std::size_t undone = done; undone-- > 0;) fs::rename(moves[undone].to, moves[undone].from);
    throw_write_error(moves[done].to, error);
  }
}

// The old report goes first, and the new one comes last.
std::vector<Move> moves_of_swap(const fs::path& staging, const Files& old_files, const Files& new_files,
                                const fs::path& folder) {
  std::vector<Move> moves;
  for (const std::string& file : with_report_last(old_files)) {
    moves.push_back({folder / file, staging.parent_path() / kReplaced / file});
  }
  std::ranges::reverse(moves);
  for (const std::string& file : with_report_last(new_files)) moves.push_back({staging / file, folder / file});
  return moves;
}

// From inside the staging folder, what is left is discarded with it.
void end_swap(const fs::path& staging) {
  std::error_code ignored;
  fs::rename(staging.parent_path() / kReplaced, staging / kReplaced, ignored);
}

// While the folder of replaced files is there, all that was staged is whole, and a later run can finish the swap.
void swap_in(const fs::path& staging, const Files& files, const fs::path& folder) {
  require_free_in(folder, files);
  make_folder(staging.parent_path() / kReplaced);
  try {
    move_all_or_none(moves_of_swap(staging, files_of_result(folder), files, folder));
  } catch (const Error&) {
    end_swap(staging);
    throw;
  }
  fs::remove(staging / kLiveCheckpoint);
  end_swap(staging);
}

bool holds_finished_result(const fs::path& folder) {
  const std::optional<ReportSummary> report = read_report(folder);
  return report && report->status != kStatusInterrupted;
}

fs::path destination_in(fs::path folder, bool interrupted) {
  while (interrupted && holds_finished_result(folder)) folder /= kStatusInterrupted;
  return folder;
}

void make_remaining_moves(const fs::path& staging, const ReportSummary& staged) {
  const fs::path folder = destination_in(staging.parent_path(), staged.status == kStatusInterrupted);
  Files new_files = staged.files;
  std::erase_if(new_files, [&](const std::string& file) { return !is_taken(staging / file); });
  Files old_files;
  if (new_files.size() == staged.files.size()) {
    const std::optional<ReportSummary> old = read_report(staging.parent_path() / kReplaced);
    old_files = old ? old->files : files_of_result(folder);
    std::erase_if(old_files, [&](const std::string& file) { return !is_file_of(folder, file); });
  }
  move_all_or_none(moves_of_swap(staging, old_files, new_files, folder));
}

void finish_killed_swap(const fs::path& staging) {
  const fs::path folder = staging.parent_path();
  if (!is_taken(folder / kReplaced)) return;
  const std::optional<ReportSummary> staged = read_report(staging);
  if (!staged && !(is_taken(staging) && read_report(folder))) {
    throw Error(fmt::format("{} holds files of a result that a killed run was replacing; move them back or delete it",
                            (folder / kReplaced).string()));
  }
  if (staged) make_remaining_moves(staging, *staged);
  fs::remove(staging / kLiveCheckpoint);
  end_swap(staging);
}

}  // namespace

// Some network file systems have no locks; a run goes on there without one.
ResultFolder::Lock::Lock(const fs::path& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) throw_write_error(folder, {errno, std::generic_category()});
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(descriptor_);
    throw Error(fmt::format("{}: another run is writing there; wait for it or choose another folder", folder.string()));
  }
}

ResultFolder::Lock::~Lock() { close(descriptor_); }

ResultFolder::ResultFolder(fs::path folder)
    : folder_(std::move(folder)), created_(make_folder(folder_)), lock_(folder_) {
  finish_killed_swap(staging());
}

ResultFolder::ResultFolder(fs::path folder, bool overwrite) : ResultFolder(std::move(folder)) { start(overwrite); }

ResultFolder::~ResultFolder() {
  if (is_taken(checkpoint()) || is_taken(folder_ / kReplaced)) return;
  std::error_code ignored;
  fs::remove_all(staging(), ignored);
  if (created_) fs::remove(folder_, ignored);  // only if it is empty
}

void ResultFolder::start(bool overwrite) {
  if (!overwrite && (is_taken(checkpoint()) || is_taken(folder_ / kCheckpointFile))) {
    throw Error(
        fmt::format("{} holds a run that was cut short; go on with `run --resume`, or add --overwrite to start anew",
                    folder_.string()));
  }
  if (!overwrite && read_report(folder_)) {
    throw Error(fmt::format("{} already holds a result; add --overwrite or choose another folder", folder_.string()));
  }
  std::error_code error;
  fs::remove(checkpoint(), error);  // first, so that it is never there without its frames
  fs::remove_all(staging(), error);
  if (!error) fs::create_directory(staging(), error);
  if (error) throw_write_error(folder_, error);
}

fs::path ResultFolder::staging() const { return folder_ / kStaging; }

fs::path ResultFolder::checkpoint() const { return staging() / kLiveCheckpoint; }

Files ResultFolder::staged_files() const {
  Files files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(staging())) {
    if (entry.is_directory() || entry.path() == checkpoint()) continue;
    files.push_back(entry.path().lexically_relative(staging()).generic_string());
  }
  std::ranges::sort(files);
  return files;
}

void ResultFolder::require_free(const Files& files) const { require_free_in(folder_, files); }

fs::path ResultFolder::publish(bool interrupted) {
  fs::path destination = destination_in(folder_, interrupted);
  swap_in(staging(), staged_files(), destination);
  return destination;
}

void remove_result(const fs::path& folder) {
  std::error_code ignored;
  for (const std::string& file : with_report_last(files_of_result(folder))) {
    fs::remove(folder / file, ignored);
    fs::remove((folder / file).parent_path(), ignored);  // only if it is empty
  }
}

}  // namespace sateen

#include "host/apps/batch/folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <chrono>
#include <climits>
#include <csignal>
#include <cstdio>
#include <random>

#include "host/apps/batch/digest.h"
#include "host/apps/batch/layout.h"
#include "host/base/file.h"
#include "sateen/error.h"

namespace sateen::batch {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLockFile = "lock";
constexpr std::chrono::days kLongestJob{7};

void require(bool succeeded, const fs::path& path) {
  if (!succeeded) throw_write_error(path, {errno, std::generic_category()});
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw_write_error(folder, error);
}

// No job's name starts with a dot.
std::string lock_of_scratch(const fs::path& scratch) { return '.' + scratch.filename().string(); }

std::string host_prefix() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), HOST_NAME_MAX);
  return fmt::format("{:016x}-", digest(name.data()));
}

// One that was killed with its parent keeps its number until init waits for it.
bool has_ended(pid_t process) {
  if (kill(process, 0) != 0) return errno == ESRCH;
  const Descriptor handle(static_cast<int>(syscall(SYS_pidfd_open, process, 0)));
  pollfd ending{handle.get(), POLLIN, 0};
  return poll(&ending, 1, 0) > 0;
}

// A lock that is free proves nothing, as some file systems keep each machine's locks to itself. So a scratch folder
// also names its machine and its process. Another machine's must have lain untouched for long.
bool is_abandoned(const fs::path& scratch) {
  std::error_code error;
  const fs::file_time_type changed = fs::last_write_time(scratch, error);
  if (!error && fs::file_time_type::clock::now() - changed > kLongestJob) return true;
  const std::string name = scratch.filename();
  const std::string host = host_prefix();
  pid_t owner = 0;
  if (name.starts_with(host)) std::from_chars(name.data() + host.size(), name.data() + name.size(), owner);
  return owner > 0 && has_ended(owner);
}

void carry_over_others_files(const fs::path& old, const fs::path& staged) {
  std::vector<std::string> own = read_record(old / kJobFile).value_or(Record{}).files;
  own.emplace_back(kFailureFile);
  std::ranges::sort(own);
  for (const std::string& file : files_in(old)) {
    std::error_code error;
    if (std::ranges::binary_search(own, file) || fs::exists(staged / file, error)) continue;
    make_folder((staged / file).parent_path());
    fs::create_hard_link(old / file, staged / file, error);
    if (error) fs::copy(old / file, staged / file, fs::copy_options::copy_symlinks, error);
    if (error) throw_write_error(staged / file, error);
  }
}

}  // namespace

void require_batch_folder(const fs::path& path) {
  std::error_code error;
  for (const char* file : {kResultsFile, kSummaryFile, kGalleryFile}) {
    if (!fs::exists(path / file, error) || fs::exists(path / kWorkFolder, error)) continue;
    // A copy may have lost the hidden folder.
    if (fs::exists(path / kResultsFile, error) && fs::exists(path / kSummaryFile, error) &&
        fs::exists(path / kGalleryFile, error))
      return;
    throw Error(fmt::format("{} is in the way, and is no part of a batch; move it or choose another folder",
                            (path / file).string()));
  }
}

std::vector<std::string> files_in(const fs::path& folder) {
  std::vector<std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_symlink() || !entry.is_directory()) files.push_back(entry.path().lexically_relative(folder));
  }
  std::ranges::sort(files);
  return files;
}

void sync_to_disk(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  require(file.get() >= 0 && (fsync(file.get()) == 0 || errno == EINVAL), path);
}

void move_into_place(const fs::path& from, const fs::path& to) {
  require(std::rename(from.c_str(), to.c_str()) == 0, to);
}

Folder::Folder(const fs::path& path) : path_(fs::absolute(path)) {
  require_batch_folder(path);
  make_folder(path / kWorkFolder);
  const fs::path lock_file = path / kWorkFolder / kLockFile;
  locks_ = Descriptor(open(lock_file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  require(locks_.get() >= 0, lock_file);
  std::random_device random;
  scratch_ = path_ / kWorkFolder / fmt::format("{}{}-{:08x}", host_prefix(), getpid(), random());
  lock(lock_of_scratch(scratch_));
  sweep();
  make_folder(scratch_);
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(scratch_, ignored);
  sweep();
}

void Folder::sweep() {
  std::error_code error;
  for (fs::directory_iterator entry(path_ / kWorkFolder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = lock_of_scratch(entry->path());
    if (entry->path().filename() == kLockFile || !is_abandoned(entry->path()) ||
        set_lock(name, F_OFD_SETLK, F_WRLCK) != 0)
      continue;
    std::error_code ignored;
    fs::remove_all(entry->path(), ignored);
    unlock(name);
  }
}

fs::path Folder::make_scratch() {
  fs::path folder = scratch_ / std::to_string(scratches_++);
  make_folder(folder);
  return folder;
}

// One byte of one file for each name, so that locks leave no files, and work over NFS.
int Folder::set_lock(std::string_view name, int command, short type) {
  flock range{};
  range.l_type = type;
  range.l_whence = SEEK_SET;
  range.l_start = static_cast<off_t>(digest(name) >> 2U);
  range.l_len = 1;
  return fcntl(locks_.get(), command, &range) == 0 ? 0 : errno;
}

// On a file system with no locks, two runners may do a job twice, but each result is still whole.
bool Folder::try_lock(std::string_view name) {
  const int error = set_lock(name, F_OFD_SETLK, F_WRLCK);
  return error != EAGAIN && error != EACCES;
}

void Folder::lock(std::string_view name) { set_lock(name, F_OFD_SETLKW, F_WRLCK); }

void Folder::unlock(std::string_view name) { set_lock(name, F_OFD_SETLK, F_UNLCK); }

void Folder::publish(const std::string& name, const fs::path& staged) {
  const fs::path place = path_ / name;
  if (!fs::exists(place)) {
    move_into_place(staged, place);
    return;
  }
  carry_over_others_files(place, staged);
  if (renameat2(AT_FDCWD, staged.c_str(), AT_FDCWD, place.c_str(), RENAME_EXCHANGE) == 0) return;
  // Network file systems cannot exchange. If killed in between, the job is done again.
  const fs::path old = make_scratch();
  move_into_place(place, old);
  std::error_code error;
  fs::rename(staged, place, error);
  if (error) {
    move_into_place(old, place);
    throw_write_error(place, error);
  }
  fs::remove_all(old, error);
}

void Folder::publish_failure(const Record& record) {
  const fs::path place = path_ / record.name;
  const fs::path staged = make_scratch();
  write_file(staged / kFailureFile, record_json(record));
  if (fs::exists(place)) {
    move_into_place(staged / kFailureFile, place / kFailureFile);
    fs::remove(staged);
  } else {
    move_into_place(staged, place);
  }
}

void Folder::append(const std::string& file, std::string_view line) {
  const fs::path path = path_ / file;
  const Descriptor log(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  require(log.get() >= 0, path);
  const off_t start = lseek(log.get(), 0, SEEK_END);
  while (!line.empty()) {
    const ssize_t written = write(log.get(), line.data(), line.size());
    if (written < 0) {
      const std::error_code cause(errno, std::generic_category());
      require(ftruncate(log.get(), start) == 0, path);  // leaves no half line
      throw_write_error(path, cause);
    }
    line.remove_prefix(written);
  }
}

}  // namespace sateen::batch

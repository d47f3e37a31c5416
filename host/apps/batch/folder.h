#pragma once

#include <filesystem>

#include "host/apps/batch/descriptor.h"
#include "host/apps/batch/record.h"

namespace sateen::batch {

// Write access to a batch's folder, shared with other runners. Work is staged in a scratch folder of this runner's own,
// and renamed into place. Locks end with the process, however it ends.
class Folder {
 public:
  // Creates it, and clears what killed runners left.
  explicit Folder(const std::filesystem::path& path);
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  // A new, empty folder on the same file system.
  std::filesystem::path make_scratch();

  // On any name. False if another runner has it.
  bool try_lock(std::string_view name);
  void lock(std::string_view name);
  void unlock(std::string_view name);

  // Each needs the job's lock. `staged` is a whole result, and takes the place of the old one; other files stay.
  void publish(const std::string& name, const std::filesystem::path& staged);
  // An old result stays, since the cause may be only a disk that is not mounted.
  void publish_failure(const Record& record);

  void append(const std::string& file, std::string_view line);

 private:
  int set_lock(std::string_view name, int command, short type);
  void sweep();

  std::filesystem::path path_;
  std::filesystem::path scratch_;
  Descriptor locks_;
  int scratches_ = 0;
};

// Throws if the batch would replace a file that no batch wrote.
void require_batch_folder(const std::filesystem::path& path);

// Relative to the folder, and sorted.
std::vector<std::string> files_in(const std::filesystem::path& folder);

// Returns once a file or a folder's own entries are on the disk.
void sync_to_disk(const std::filesystem::path& path);

void move_into_place(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace sateen::batch

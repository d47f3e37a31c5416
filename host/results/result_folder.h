#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sateen {

// Guards an output folder. A new result is written to a hidden folder inside it, and takes the old one's place only
// when it is whole. The files of a result are those that its report lists; no other file is ever touched.
class ResultFolder {
 public:
  // Creates and locks the folder, and throws if another run has it. If a run was killed while it moved its files in,
  // this moves the rest. What else a killed run has staged is left.
  explicit ResultFolder(std::filesystem::path folder);
  // The same, and then start().
  ResultFolder(std::filesystem::path folder, bool overwrite);
  ResultFolder(const ResultFolder&) = delete;
  ResultFolder& operator=(const ResultFolder&) = delete;
  // Discards what was not published, unless a checkpoint is among it.
  ~ResultFolder();

  // Empties staging(). Unless `overwrite` is on, it throws if the folder holds a result or a checkpoint.
  void start(bool overwrite);

  [[nodiscard]] const std::filesystem::path& path() const { return folder_; }
  // Where to write the new result.
  [[nodiscard]] std::filesystem::path staging() const;
  // Where a run keeps its checkpoint meanwhile. It is not published.
  [[nodiscard]] std::filesystem::path checkpoint() const;
  // Relative to staging(), and sorted.
  [[nodiscard]] std::vector<std::string> staged_files() const;
  // Throws if a file that is no part of the old result has one of these names.
  void require_free(const std::vector<std::string>& files) const;
  // Moves the staged files in, and returns where they are: an interrupted result goes to the subfolder `interrupted`
  // rather than replace a finished one.
  std::filesystem::path publish(bool interrupted);

 private:
  // Held until the process ends, however it ends.
  class Lock {
   public:
    explicit Lock(const std::filesystem::path& folder);
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock();

   private:
    int descriptor_;
  };

  std::filesystem::path folder_;
  bool created_;
  Lock lock_;
};

// Removes a result's own files, and its folder if nothing else is in it.
void remove_result(const std::filesystem::path& folder);

}  // namespace sateen

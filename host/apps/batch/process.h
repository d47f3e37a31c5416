#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "host/apps/batch/descriptor.h"

namespace sateen::batch {

// A child process whose output is kept.
class Process {
 public:
  // Runs this program again. The first word is the name that process lists show.
  explicit Process(std::vector<std::string> command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  // Kills it, if it still runs.
  ~Process();

  // Becomes readable when the process writes or ends.
  [[nodiscard]] int descriptor() const { return output_.get(); }
  // As from waitpid, once it has ended. It does not wait.
  std::optional<int> status();
  void kill() const;

  [[nodiscard]] double peak_memory() const;
  // The end of what it wrote.
  [[nodiscard]] const std::string& last_words() const { return last_words_; }

 private:
  pid_t id_ = 0;
  Descriptor output_;
  std::optional<int> status_;
  std::string last_words_;
};

// The most bytes that a process has had resident; 0 if that is not known.
double peak_memory_of(pid_t process);

}  // namespace sateen::batch

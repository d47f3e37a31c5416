#include "host/apps/batch/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <system_error>

namespace sateen::batch {
namespace {

constexpr std::size_t kWordsKept = 2000;  // bytes

void require(int error) {
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a worker; lower --jobs");
}

}  // namespace

Process::Process(std::vector<std::string> command) {
  std::array<int, 2> ends{};
  require(pipe2(ends.data(), O_CLOEXEC) == 0 ? 0 : errno);
  output_ = Descriptor(ends[0]);
  const Descriptor far_end(ends[1]);
  std::vector<char*> words(command.size() + 1);
  for (std::size_t index = 0; index < command.size(); ++index) words[index] = command[index].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, far_end.get(), stream);
  // This very program, even if its file has been replaced overnight.
  const int error = posix_spawn(&id_, "/proc/self/exe", &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  require(error);
}

Process::~Process() {
  if (status_) return;
  kill();
  waitpid(id_, nullptr, 0);
}

std::optional<int> Process::status() {
  std::array<char, 4096> block{};
  for (pollfd output{descriptor(), POLLIN, 0}; !status_ && poll(&output, 1, 0) > 0;) {
    const ssize_t count = read(descriptor(), block.data(), block.size());
    if (count > 0) {
      last_words_.append(block.data(), count);
      last_words_.erase(0, last_words_.size() - std::min(last_words_.size(), kWordsKept));
    } else {
      waitpid(id_, &status_.emplace(), 0);
    }
  }
  return status_;
}

void Process::kill() const {
  if (!status_) ::kill(id_, SIGKILL);
}

double Process::peak_memory() const { return status_ ? 0 : peak_memory_of(id_); }

// A limit on address space would not do: CUDA and thread pools reserve far more than they use.
double peak_memory_of(pid_t process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  double kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:" && status >> kibibytes) break;
  }
  return 1024 * kibibytes;
}

}  // namespace sateen::batch

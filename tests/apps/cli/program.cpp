#include "tests/apps/cli/program.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <stdexcept>

namespace sateen::testing {
namespace {

// The end to read, then the end to write.
std::array<int, 2> open_channel(bool terminal) {
  std::array<int, 2> ends{-1, -1};
  if (terminal) {
    ends[0] = posix_openpt(O_RDWR | O_NOCTTY);
    if (grantpt(ends[0]) == 0 && unlockpt(ends[0]) == 0) ends[1] = open(ptsname(ends[0]), O_WRONLY | O_NOCTTY);
  } else if (pipe(ends.data()) != 0) {
    ends[1] = -1;
  }
  if (ends[1] < 0) throw std::runtime_error("cannot open a pipe or a terminal");
  return ends;
}

bool read_more(int descriptor, std::string& text) {
  std::array<char, 4096> buffer{};
  const ssize_t count = read(descriptor, buffer.data(), buffer.size());
  if (count > 0) text.append(buffer.data(), count);
  return count > 0;
}

[[noreturn]] void become_program(const std::filesystem::path& folder, std::vector<std::string>& arguments,
                                 rlim_t file_size) {
  arguments.insert(arguments.begin(), SATEEN_PROGRAM);
  std::vector<char*> words(arguments.size() + 1);
  for (std::size_t index = 0; index < arguments.size(); ++index) words[index] = arguments[index].data();
  const rlimit limit{file_size, file_size};
  if (file_size != RLIM_INFINITY) setrlimit(RLIMIT_FSIZE, &limit);
  setenv("TERM", "xterm", 1);
  std::signal(SIGINT, SIG_DFL);  // a shell ignores it for its background jobs, and that is inherited
  if (chdir(folder.c_str()) == 0) execv(SATEEN_PROGRAM, words.data());
  _exit(127);
}

}  // namespace

Program::Program(const std::filesystem::path& folder, std::vector<std::string> arguments,
                 const Surroundings& surroundings) {
  const std::array<int, 2> out = open_channel(false);
  const std::array<int, 2> err = open_channel(surroundings.terminal);
  process_ = fork();
  if (process_ < 0) throw std::runtime_error("cannot start a process");
  if (process_ == 0) {
    dup2(out[1], STDOUT_FILENO);
    dup2(err[1], STDERR_FILENO);
    become_program(folder, arguments, surroundings.file_size);
  }
  close(out[1]);
  close(err[1]);
  out_ = out[0];
  err_ = err[0];
}

Program::~Program() {
  if (process_ > 0) {
    signal(SIGKILL);
    waitpid(process_, nullptr, 0);
  }
  close(out_);
  close(err_);
}

bool Program::wait_for(const std::string& text) {
  while (outcome_.err.find(text) == std::string::npos) {
    if (!read_more(err_, outcome_.err)) return false;
  }
  return true;
}

void Program::signal(int number) const {
  if (process_ > 0) kill(process_, number);
}

// No command's answer fills a pipe, so the two streams can be read one after the other.
Outcome Program::finish() {
  while (read_more(err_, outcome_.err) || read_more(out_, outcome_.out)) {
  }
  int status = 0;
  waitpid(process_, &status, 0);
  process_ = -1;
  outcome_.code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return outcome_;
}

}  // namespace sateen::testing

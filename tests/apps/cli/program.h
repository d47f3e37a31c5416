// Runs the built `sateen` program as a user would.
#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace sateen::testing {

struct Outcome {
  int code = 0;  // 128 + N if signal N killed the program
  std::string out;
  std::string err;
};

struct Surroundings {
  rlim_t file_size = RLIM_INFINITY;  // bytes; a write beyond it fails as on a full disk
  bool terminal = false;             // for standard error
};

class Program {
 public:
  Program(const std::filesystem::path& folder, std::vector<std::string> arguments, const Surroundings& surroundings);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  // Kills the program if it still runs.
  ~Program();

  // Blocks until standard error has shown the text; false if the program ended first.
  bool wait_for(const std::string& text);
  void signal(int number) const;
  Outcome finish();

 private:
  pid_t process_ = -1;
  int out_ = -1;
  int err_ = -1;
  Outcome outcome_;
};

}  // namespace sateen::testing

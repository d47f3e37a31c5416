#include "host/apps/cli/signals.h"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>

#include "host/base/file.h"

namespace sateen::cli {
namespace {

// Wrappers such as `timeout` signal both the process and its group, which is one request and not two.
constexpr std::int64_t kEchoTime = 1000;  // ms

std::atomic<std::int64_t> first_request{-1};  // ms
static_assert(std::atomic<std::int64_t>::is_always_lock_free, "a signal handler may not take a lock");

void die_of(int number) {
  remove_partial_file();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void on_stop_signal(int number) {
  timespec clock{};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const std::int64_t now = clock.tv_sec * 1000 + clock.tv_nsec / 1000000;
  std::int64_t first = -1;
  if (first_request.compare_exchange_strong(first, now) || now - first < kEchoTime) return;
  die_of(number);
}

void handle_stop_signals(void (*handler)(int)) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // as under nohup
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, nullptr);
  }
}

}  // namespace

void survive_write_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void tidy_on_stop_signals() { handle_stop_signals(die_of); }

void catch_stop_signals() { handle_stop_signals(on_stop_signal); }

bool stop_requested() { return first_request >= 0; }

}  // namespace sateen::cli

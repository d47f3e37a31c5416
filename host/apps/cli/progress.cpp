#include "host/apps/cli/progress.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "host/apps/cli/console.h"

namespace sateen::cli {
namespace {

constexpr double kBarInterval = 0.1;  // s
constexpr double kLineInterval = 10;  // s
constexpr int kBarLength = 30;
constexpr const char* kWipeLine = "\r\033[K";

bool can_redraw() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) == 1 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

// A line that wrapped could not be redrawn.
std::size_t room_in_line() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col - 1 : 79;
}

void draw_bar(double share, const std::string& words) {
  std::string line =
      fmt::format("[{:<{}}] {}", std::string(static_cast<int>(share * kBarLength), '#'), kBarLength, words);
  if (line.size() > room_in_line()) line = words.substr(0, room_in_line());
  std::fputs((kWipeLine + line).c_str(), stderr);
}

}  // namespace

Progress::Progress(std::int64_t frames, std::int64_t done, const char* noun)
    : noun_(noun),
      frames_(frames),
      first_(done),
      done_(done),
      terminal_(can_redraw()),
      next_showing_(terminal_ ? 0 : kLineInterval) {}

Progress::~Progress() { wipe(); }

void Progress::wipe() {
  if (!terminal_) return;
  std::fputs(kWipeLine, stderr);
  next_showing_ = 0;
}

void Progress::count_frame() {
  ++done_;
  const double elapsed = stopwatch_.wall();
  if (elapsed < next_showing_) return;
  // Lines thin out as a run grows long, to keep its log short.
  next_showing_ = elapsed + (terminal_ ? kBarInterval : std::max(kLineInterval, elapsed / 10));
  const double share = std::min(1.0, static_cast<double>(done_) / static_cast<double>(frames_));
  const double left =
      elapsed * static_cast<double>(std::max(frames_, done_) - done_) / static_cast<double>(done_ - first_);
  const std::string words = fmt::format("{} {} of {}, {} left", noun_, done_, frames_, duration_in_words(left));
  if (terminal_) {
    draw_bar(share, words);
  } else {
    note(words);
  }
}

}  // namespace sateen::cli

#include "host/apps/cli/console.h"

#include <fmt/core.h>

#include <cerrno>
#include <cmath>

#include "host/base/file.h"
#include "host/base/words.h"

namespace sateen::cli {
namespace {

bool put_line(std::FILE* stream, std::string_view prefix, std::string_view line) {
  return std::fprintf(stream, "%.*s%.*s\n", static_cast<int>(prefix.size()), prefix.data(),
                      static_cast<int>(line.size()), line.data()) >= 0 &&
         std::fflush(stream) == 0;
}

}  // namespace

void answer(std::string_view line) {
  // A reader that has left, such as `head`, has all that it wanted.
  if (put_line(stdout, "", line) || errno == EPIPE) return;
  throw_write_error("standard output", {errno, std::generic_category()});
}

void note(std::string_view line) { put_line(stderr, "", printable(line)); }

void note_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) put_line(stderr, "warning: ", printable(warning));
}

void note_error(std::string_view message) { put_line(stderr, "error: ", printable(message)); }

std::string duration_in_words(double seconds) {
  if (seconds < 0.9995) return fmt::format("{:.3g} ms", 1000 * seconds);
  if (seconds < 60) return fmt::format("{:.1f} s", seconds);
  const long whole = std::lround(seconds);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

}  // namespace sateen::cli

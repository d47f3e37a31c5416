#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sateen::cli {

// Lines of the answer, on standard output. Names in them must be printable(). Throws if it cannot be written.
void answer(std::string_view line);

// A line about the work, on standard error, with control characters escaped. Losing one is no reason to stop.
void note(std::string_view line);
void note_warnings(const std::vector<std::string>& warnings);
void note_error(std::string_view message);

// Such as "350 ms", "12.5 s" or "3 min 20 s".
std::string duration_in_words(double seconds);

}  // namespace sateen::cli

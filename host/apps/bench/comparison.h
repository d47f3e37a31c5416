// Sets two files of results side by side.
#pragma once

#include <string>

namespace sateen::bench {

struct Comparison {
  std::string table;  // whole lines
  bool fair = true;   // every case that both have ran well in both, and did the same work
};

// Throws Error for a file that holds no results, or if the two share no case.
Comparison compare(const std::string& file_a, const std::string& file_b);

}  // namespace sateen::bench

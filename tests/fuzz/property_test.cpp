// Runs a fuzz target without libFuzzer: on its seeds, and on damaged copies that are the same in every run. A seed
// must be accepted, unless its name starts with "bad_"; then it must be refused.
#include <array>
#include <fstream>
#include <iostream>
#include <random>
#include <set>
#include <sstream>

#include "sateen/error.h"
#include "tests/fuzz/fuzz.h"

namespace sateen::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kCopies = 2000;  // of all seeds together
constexpr auto kAwkwardWords = std::to_array<std::string_view>({"0",
                                                                "1",
                                                                "2",
                                                                "-1",
                                                                "0.5",
                                                                "0,5",
                                                                "1e-320",
                                                                "1e39",
                                                                "1e999",
                                                                "nan",
                                                                "2147483647",
                                                                "-2147483648",
                                                                "4294967296",
                                                                "18446744073709551615",
                                                                "\xFF\xFF\xFF\x7F",
                                                                "\n",
                                                                "\"",
                                                                "\"\"",
                                                                "[]",
                                                                "{}",
                                                                "null"});

void damage(std::string& bytes, std::mt19937& random) {
  if (bytes.empty()) return;
  const std::size_t at = random() % bytes.size();
  const std::size_t length = 1 + random() % 32;
  const std::string_view word = kAwkwardWords[random() % kAwkwardWords.size()];
  constexpr std::string_view kNumber = "-.0123456789";
  const std::size_t number = std::min(bytes.find_first_of(kNumber, at), bytes.size());
  switch (random() % 8) {
    case 0:
      bytes.resize(at);
      break;
    case 1:
      bytes[at] = static_cast<char>(random());
      break;
    case 2:
      bytes.erase(at, length);
      break;
    case 3:
      bytes.insert(random() % bytes.size(), bytes.substr(at, length));
      break;
    case 4:
      bytes.replace(at, word.size(), word);
      break;
    default:
      bytes.replace(number, bytes.find_first_not_of(kNumber, number) - number, word);
  }
}

// Empty if the input is accepted.
std::string refusal_of(const std::string& bytes) {
  try {
    try_input(bytes);
    return {};
  } catch (const Error& error) {
    require(*error.what() != '\0', "a refusal gives its reason");
    return error.what();
  }
}

void try_seed(const fs::path& file, std::size_t copies) {
  std::ostringstream seed;
  seed << std::ifstream(file, std::ios::binary).rdbuf();
  const std::string refusal = refusal_of(seed.str());
  std::cout << file.string() << ": " << (refusal.empty() ? "accepted" : refusal) << '\n' << std::flush;
  require(refusal.empty() != file.filename().string().starts_with("bad_"), "the seeds named bad_ alone are refused");
  std::mt19937 random(1);
  for (std::size_t copy = 0; copy < copies; ++copy) {
    std::string bytes = seed.str();
    for (std::size_t blow = 0; blow <= copy % 3; ++blow) damage(bytes, random);
    refusal_of(bytes);
  }
}

void try_seeds(const fs::path& folder) {
  const std::set<fs::path> files(fs::directory_iterator(folder), {});
  require(!files.empty(), "a target has seeds");
  for (const fs::path& file : files) try_seed(file, kCopies / files.size());
}

}  // namespace
}  // namespace sateen::fuzz

int main(int count, char** arguments) {
  try {
    sateen::fuzz::require(count == 2, "the one argument is a folder of seeds");
    sateen::fuzz::try_seeds(arguments[1]);
    return 0;
  } catch (const std::exception& fault) {
    std::cerr << "broken: " << fault.what() << '\n';
    return 1;
  }
}

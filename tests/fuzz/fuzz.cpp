#include "tests/fuzz/fuzz.h"

#include <fstream>
#include <random>
#include <stdexcept>

namespace sateen::fuzz {
namespace {

namespace fs = std::filesystem;

struct Folder {
  fs::path path = fs::temp_directory_path() / ("sateen-fuzz-" + std::to_string(std::random_device()()));

  ~Folder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
};

}  // namespace

void require(bool holds, const char* law) {
  if (!holds) throw std::logic_error(law);
}

fs::path scratch_file(const std::string& name, std::string_view bytes) {
  static const Folder folder;
  fs::path file = folder.path / name;
  fs::create_directories(file.parent_path());
  fs::remove(file);  // some file systems flush a file that is written over
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

}  // namespace sateen::fuzz

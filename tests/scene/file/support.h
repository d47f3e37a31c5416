// What the tests of input share.
#pragma once

#include <gmock/gmock.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <string_view>

#include "kernels/math/vec3.h"
#include "sateen/error.h"

namespace sateen {

using Xyz = std::array<double, 3>;
inline Xyz xyz(const Vec3d& a) { return {a.x, a.y, a.z}; }

inline std::filesystem::path sample_folder() { return SATEEN_SOURCE_DIR "/tests/scene/file/samples/version_1"; }

// A folder that lasts as long as a test.
class Scratch {
 public:
  Scratch() { std::filesystem::create_directories(folder_); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

  std::filesystem::path write(const std::string& name, std::string_view bytes) {
    std::filesystem::path file = folder_ / name;
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
  }

 private:
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / ("sateen-io-" + std::to_string(std::random_device()()));
};

// The message of the Error that `action` throws.
template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

// With a byte order mark.
inline std::string utf16_bytes(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const unsigned unit : u"\uFEFF" + std::u16string(text)) {
    bytes += static_cast<char>(big_endian ? unit >> 8U : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8U);
  }
  return bytes;
}

}  // namespace sateen

// NumPy's .npy files, a row at a time, so that an array may be larger than memory. A row is one index along the first
// axis. T is float or std::int32_t.
#pragma once

#include <cstdint>
#include <fstream>
#include <span>
#include <vector>

#include "host/base/file.h"

namespace sateen {

using NpyShape = std::vector<std::size_t>;

template <class T>
class NpyWriter {
 public:
  // `row_shape` is the array's shape without its first axis. With `kept_rows`, it goes on after that many rows of the
  // file that an earlier writer left.
  NpyWriter(const std::filesystem::path& path, const NpyShape& row_shape, std::size_t kept_rows = 0);

  void append(std::span<const T> values, std::size_t rows = 1);
  // Each puts the rows so far on the disk, and their number in the header.
  void sync();
  void close();

 private:
  void write_header();
  [[nodiscard]] std::size_t size() const;

  OutputFile file_;
  NpyShape shape_;
};

template <class T>
class NpyReader {
 public:
  // Throws unless the file is a whole array of T in C order.
  explicit NpyReader(std::filesystem::path path);

  [[nodiscard]] const NpyShape& shape() const { return shape_; }
  [[nodiscard]] std::vector<T> read(std::size_t first_row, std::size_t rows = 1);
  [[nodiscard]] std::vector<T> read_all() { return read(0, shape_.front()); }

 private:
  std::filesystem::path path_;
  std::ifstream file_;
  NpyShape shape_;
  std::size_t data_start_ = 0;
};

// Whether it is as long as its header says, for values of 4 or 8 bytes.
bool is_whole_npy(const std::filesystem::path& path);

// Throws an Error that names the file.
[[noreturn]] void reject(const std::filesystem::path& file, std::string_view reason);

}  // namespace sateen

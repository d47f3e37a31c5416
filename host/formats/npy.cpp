#include "host/formats/npy.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <functional>
#include <numeric>

#include "sateen/error.h"

namespace sateen {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kPreamble = 10;  // the magic, two version bytes and the length of the text
// Fixed, so that the number of rows can be filled in last. It is what NumPy itself takes for these shapes.
constexpr std::size_t kHeaderSize = 128;

template <class T>
constexpr std::string_view kTypeCode = std::is_same_v<T, float> ? "<f4" : "<i4";

std::size_t row_size(const NpyShape& shape) {
  return std::accumulate(shape.begin() + 1, shape.end(), std::size_t{1}, std::multiplies{});
}

std::string header_of(std::string_view type_code, const NpyShape& shape) {
  std::string sizes = std::to_string(shape.front());
  for (std::size_t axis = 1; axis < shape.size(); ++axis) sizes += fmt::format(", {}", shape[axis]);
  if (shape.size() == 1) sizes += ',';
  std::string header(kMagic);
  header += {1, 0, kHeaderSize - kPreamble, 0};
  header += fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", type_code, sizes);
  header.resize(kHeaderSize - 1, ' ');
  return header + '\n';
}

// The header's text, without its spaces.
std::string read_header(std::ifstream& file, const fs::path& path) {
  std::string preamble(kPreamble, '\0');
  if (!file.read(preamble.data(), kPreamble) || !preamble.starts_with(kMagic) || preamble[6] != 1) {
    reject(path, "not a .npy file of format 1.0; write it with numpy.save");
  }
  std::string text(static_cast<unsigned char>(preamble[8]) + 256 * static_cast<unsigned char>(preamble[9]), '\0');
  if (!file.read(text.data(), std::ssize(text))) reject(path, "cut off within its header; write or copy it again");
  std::erase(text, ' ');
  return text;
}

// Empty if the header has no valid shape.
NpyShape shape_in(const std::string& header) {
  constexpr std::string_view kKey = "'shape':(";
  const std::size_t key = header.find(kKey);
  if (key == std::string::npos) return {};
  NpyShape shape;
  for (const char* at = header.c_str() + key + kKey.size(); *at != ')';) {
    const auto [end, error] = std::from_chars(at, header.c_str() + header.size(), shape.emplace_back());
    if (error != std::errc{}) return {};
    at = *end == ',' ? end + 1 : end;
  }
  return shape;
}

// By division, since the product of a damaged shape may overflow.
bool fits(const NpyShape& shape, std::size_t values) {
  if (std::ranges::count(shape, 0U) > 0) return true;
  for (const std::size_t size : shape) values /= size;
  return values > 0;
}

}  // namespace

bool is_whole_npy(const fs::path& path) {
  try {
    std::ifstream file(path, std::ios::binary);
    const std::string header = read_header(file, path);
    const std::size_t width = header.find("8'") == std::string::npos ? sizeof(float) : sizeof(double);
    return !shape_in(header).empty() && fits(shape_in(header), (fs::file_size(path) - file.tellg()) / width);
  } catch (const Error&) {
    return false;
  }
}

template <class T>
NpyWriter<T>::NpyWriter(const fs::path& path, const NpyShape& row_shape, std::size_t kept_rows)
    : file_(kept_rows > 0 ? OutputFile::reopen(path) : OutputFile(path)), shape_(row_shape.size() + 1, kept_rows) {
  std::ranges::copy(row_shape, shape_.begin() + 1);
  file_.write(header_of(kTypeCode<T>, shape_));
  if (kept_rows == 0) return;
  file_.sync();
  file_.cut(size());
}

template <class T>
void NpyWriter<T>::append(std::span<const T> values, std::size_t rows) {
  if (values.size() != rows * row_size(shape_)) {
    throw Error(fmt::format("{} values are not {} rows of {}", values.size(), rows, row_size(shape_)));
  }
  file_.write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  shape_.front() += rows;
}

template <class T>
void NpyWriter<T>::sync() {
  write_header();
  file_.sync();
  file_.seek(size());
}

template <class T>
void NpyWriter<T>::close() {
  write_header();
  file_.close();
}

// Even after a power cut, it must not claim rows that the disk lacks.
template <class T>
void NpyWriter<T>::write_header() {
  file_.sync();
  file_.seek(0);
  file_.write(header_of(kTypeCode<T>, shape_));
}

template <class T>
std::size_t NpyWriter<T>::size() const {
  return kHeaderSize + shape_.front() * row_size(shape_) * sizeof(T);
}

template <class T>
NpyReader<T>::NpyReader(fs::path path) : path_(std::move(path)), file_(path_, std::ios::binary) {
  if (!file_) reject(path_, fmt::format("cannot read: {}", std::generic_category().message(errno)));
  const std::string header = read_header(file_, path_);
  shape_ = shape_in(header);
  if (shape_.empty() || header.find(fmt::format("'descr':'{}'", kTypeCode<T>)) == std::string::npos ||
      header.find("'fortran_order':False") == std::string::npos) {
    reject(path_, fmt::format("not an array of type {} in C order; convert it with NumPy", kTypeCode<T>));
  }
  data_start_ = file_.tellg();
  if (!fits(shape_, (fs::file_size(path_) - data_start_) / sizeof(T))) {
    reject(path_, "cut off: it is shorter than its header says; write or copy it again");
  }
}

template <class T>
std::vector<T> NpyReader<T>::read(std::size_t first_row, std::size_t rows) {
  if (first_row > shape_.front() || rows > shape_.front() - first_row) {
    reject(path_, fmt::format("has only {} rows, too few for {} from row {}", shape_.front(), rows, first_row));
  }
  std::vector<T> values(rows * row_size(shape_));
  file_.seekg(data_start_ + first_row * row_size(shape_) * sizeof(T));
  if (!file_.read(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T))) {
    reject(path_, "cut off while it was read");
  }
  return values;
}

template class NpyWriter<float>;
template class NpyWriter<std::int32_t>;
template class NpyReader<float>;
template class NpyReader<std::int32_t>;

void reject(const fs::path& file, std::string_view reason) {
  throw Error(fmt::format("{}: {}", file.string(), reason));
}

}  // namespace sateen

#include "host/formats/sequence.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "host/base/input_limits.h"
#include "host/base/text_file.h"
#include "host/base/words.h"
#include "host/formats/npy.h"
#include "sateen/error.h"

namespace sateen {
namespace {

static_assert(std::endian::native == std::endian::little);

// How an array lies in its file.
struct Storage {
  std::vector<std::size_t> shape;
  std::size_t start = 0;
  std::size_t width = 0;  // bytes of one value
  bool big_endian = false;
  bool fortran_order = false;
};

// What follows a key of the header, which has no spaces, up to one of the `ends`.
std::string_view entry_of(std::string_view header, std::string_view key, std::string_view ends) {
  const std::size_t at = header.find(key);
  if (at == std::string_view::npos) return {};
  header.remove_prefix(at + key.size());
  return header.substr(0, header.find_first_of(ends));
}

std::vector<std::size_t> sizes_in(std::string_view list) {
  std::vector<std::size_t> sizes;
  while (!list.empty()) {
    std::from_chars(list.data(), list.data() + list.size(), sizes.emplace_back());
    list.remove_prefix(std::min(list.find(','), list.size() - 1) + 1);
  }
  return sizes;
}

Storage storage_of(std::string_view bytes, const std::filesystem::path& file) {
  if (bytes.starts_with("PK"))
    reject(file, "this is an .npz archive; save the array of vertices alone with numpy.save");
  if (bytes.size() < 12 || !bytes.starts_with("\x93NUMPY")) reject(file, "not a .npy file; write it with numpy.save");
  const std::size_t length_bytes = bytes[6] == 1 ? 2 : 4;
  std::uint32_t length = 0;
  std::memcpy(&length, bytes.data() + 8, length_bytes);
  const std::size_t start = 8 + length_bytes + length;
  if (start > bytes.size()) reject(file, "cut off within its header; write or copy it again");
  std::string header(bytes.substr(8 + length_bytes, length));
  std::erase(header, ' ');
  const std::string_view type = entry_of(header, "'descr':'", "'");
  if (type != "<f4" && type != "<f8" && type != ">f4" && type != ">f8") {
    reject(file,
           fmt::format(R"(its values have the type "{}"; convert them with astype(numpy.float32))", excerpt(type)));
  }
  return {sizes_in(entry_of(header, "'shape':(", ")")), start, type[2] == '4' ? 4U : 8U, type[0] == '>',
          entry_of(header, "'fortran_order':", ",}") == "True"};
}

void check_shape(const Storage& storage, std::size_t bytes, std::size_t vertices, const std::filesystem::path& file) {
  const std::vector<std::size_t>& shape = storage.shape;
  if (shape.size() != 3 || shape[0] == 0 || shape[1] != vertices || shape[2] != 3) {
    reject(file, fmt::format("its shape is ({}), and the mesh needs (frames, {}, 3); export both from one model, "
                             "keeping the order of its vertices",
                             fmt::join(shape, ", "), vertices));
  }
  if ((bytes - storage.start) / (3 * vertices * storage.width) < shape[0]) {
    reject(file, "cut off: it is shorter than its header says; write or copy it again");
  }
}

// It keeps the file as it is, and decodes the two frames that a time needs.
class Sequence final : public Animation {
 public:
  Sequence(std::string bytes, Storage storage, double fps, bool loop)
      : bytes_(std::move(bytes)), storage_(std::move(storage)), fps_(fps), loop_(loop) {}

  [[nodiscard]] std::size_t frames() const { return storage_.shape[0]; }
  [[nodiscard]] Vec3d point(std::size_t frame, std::size_t vertex) const {
    return {value(frame, vertex, 0), value(frame, vertex, 1), value(frame, vertex, 2)};
  }

  [[nodiscard]] std::vector<Vec3d> points_at(double time) const override {
    const auto passed = static_cast<std::size_t>(time * fps_);
    const double share = time * fps_ - static_cast<double>(passed);
    const auto frame = [&](std::size_t count) { return loop_ ? count % frames() : std::min(count, frames() - 1); };
    std::vector<Vec3d> points(storage_.shape[1]);
    for (std::size_t vertex = 0; vertex < points.size(); ++vertex) {
      const Vec3d from = point(frame(passed), vertex);
      points[vertex] = from + share * (point(frame(passed + 1), vertex) - from);
    }
    return points;
  }
  [[nodiscard]] double duration() const override { return static_cast<double>(frames() - (loop_ ? 0 : 1)) / fps_; }
  [[nodiscard]] double rate() const override { return fps_; }
  [[nodiscard]] std::string as_file() const override { return bytes_; }

 private:
  template <class T>
  [[nodiscard]] double decoded(std::size_t index) const {
    std::array<char, sizeof(T)> raw{};
    std::memcpy(raw.data(), bytes_.data() + storage_.start + index * sizeof(T), sizeof(T));
    if (storage_.big_endian) std::ranges::reverse(raw);
    return std::bit_cast<T>(raw);
  }

  [[nodiscard]] double value(std::size_t frame, std::size_t vertex, std::size_t axis) const {
    const std::size_t vertices = storage_.shape[1];
    const std::size_t index =
        storage_.fortran_order ? (axis * vertices + vertex) * frames() + frame : (frame * vertices + vertex) * 3 + axis;
    return storage_.width == sizeof(float) ? decoded<float>(index) : decoded<double>(index);
  }

  std::string bytes_;
  Storage storage_;
  double fps_;
  bool loop_;
};

}  // namespace

std::shared_ptr<const Animation> read_sequence(const std::filesystem::path& file, std::size_t vertices, double fps,
                                               bool loop) {
  std::string bytes = read_bytes(file);
  Storage storage = storage_of(bytes, file);
  check_shape(storage, bytes.size(), vertices, file);
  auto sequence = std::make_shared<const Sequence>(std::move(bytes), std::move(storage), fps, loop);
  for (std::size_t frame = 0; frame < sequence->frames(); ++frame) {
    for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
      const Vec3d point = sequence->point(frame, vertex);
      if (norm(point) <= kMaxCoordinate) continue;
      reject(file, fmt::format("in frame {}, vertex {} is at ({}, {}, {}); repair that frame or cut it out", frame,
                               vertex, point.x, point.y, point.z));
    }
  }
  return sequence;
}

std::shared_ptr<const Animation> make_sequence(std::size_t frames, std::size_t vertices, double fps,
                                               const std::function<std::vector<Vec3d>(std::size_t frame)>& points_in) {
  constexpr std::size_t kHeaderBytes = 128;
  const std::size_t size = kHeaderBytes + frames * vertices * sizeof(Vec3f);
  if (size > kMaxFileBytes) {
    throw Error(fmt::format("{} frames of {} vertices are over the limit of {} GiB for a sequence; take a shorter part",
                            frames, vertices, kMaxFileBytes >> 30U));
  }
  std::string bytes = fmt::format("\x93NUMPY\x01{0:c}{1:c}{0:c}", 0, static_cast<int>(kHeaderBytes) - 10);
  bytes += fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}, 3), }}", frames, vertices);
  bytes.resize(kHeaderBytes - 1, ' ');
  bytes += '\n';
  bytes.reserve(size);
  for (std::size_t frame = 0; frame < frames; ++frame) {
    for (const Vec3d& point : points_in(frame)) {
      const auto raw = std::bit_cast<std::array<char, sizeof(Vec3f)>>(vec_cast<float>(point));
      bytes.append(raw.data(), raw.size());
    }
  }
  return std::make_shared<const Sequence>(std::move(bytes), Storage{{frames, vertices, 3}, kHeaderBytes, sizeof(float)},
                                          fps, false);
}

std::vector<std::vector<Vec3d>> read_point_clouds(const std::filesystem::path& file) {
  std::string bytes = read_bytes(file);
  Storage storage = storage_of(bytes, file);
  const std::vector<std::size_t> shape = storage.shape;
  if (shape.size() != 3 || shape[0] == 0 || shape[1] == 0 || shape[1] > bytes.size() || shape[2] != 3) {
    reject(file, fmt::format("its shape is ({}); give (frames, points, 3), with NaN for what was not seen",
                             fmt::join(shape, ", ")));
  }
  check_shape(storage, bytes.size(), shape[1], file);
  const Sequence sequence(std::move(bytes), std::move(storage), 1, false);
  std::vector<std::vector<Vec3d>> clouds(shape[0]);
  for (std::size_t frame = 0; frame < shape[0]; ++frame) {
    for (std::size_t point = 0; point < shape[1]; ++point) clouds[frame].push_back(sequence.point(frame, point));
  }
  return clouds;
}

}  // namespace sateen

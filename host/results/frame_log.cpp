#include "host/results/frame_log.h"

#include <algorithm>
#include <cmath>

#include "host/scene/elements.h"

namespace sateen {
namespace {

constexpr float kUnborn = std::numeric_limits<float>::quiet_NaN();
constexpr std::size_t kLeastRoom = 256;

void fill_unborn(std::vector<float>& row, std::size_t own, const std::vector<Addition>& added) {
  for (std::size_t k = 0; k < added.size(); ++k) {
    float* point = &row[3 * (own + k)];
    if (std::isnan(*point)) std::copy_n(&row[3 * static_cast<std::size_t>(added[k].parent)], 3, point);
  }
}

}  // namespace

FrameLog::FrameLog(std::filesystem::path path, std::size_t vertices, std::size_t kept_rows)
    : path_(std::move(path)),
      own_(vertices),
      width_(kept_rows == 0 ? vertices : std::max(vertices, NpyReader<float>(path_).shape().at(1))),
      rows_(kept_rows),
      writer_(std::make_unique<NpyWriter<float>>(path_, NpyShape{width_, 3}, kept_rows)) {}

// The room for new vertices doubles, so that a long tear rewrites the file only a few times.
void FrameLog::append(std::span<const float> positions) {
  const std::size_t vertices = positions.size() / 3;
  if (vertices > width_) rewrite(own_ + std::max(2 * (vertices - own_), kLeastRoom), nullptr);
  std::vector<float> row(positions.begin(), positions.end());
  row.resize(3 * width_, kUnborn);
  writer_->append(row);
  ++rows_;
}

void FrameLog::close(const SceneDescription& scene) {
  if (width_ > own_) rewrite(all_vertex_count(scene), &scene);
  writer_->close();
}

void FrameLog::rewrite(std::size_t vertices, const SceneDescription* last) {
  writer_->close();
  const std::filesystem::path next = path_.string() + ".next";
  NpyReader<float> reader(path_);
  NpyWriter<float> copy(next, {vertices, 3});
  for (std::size_t index = 0; index < rows_; ++index) {
    std::vector<float> row = reader.read(index);
    row.resize(3 * vertices, kUnborn);
    if (last != nullptr && last->changes) fill_unborn(row, own_, last->changes->added);
    copy.append(row);
  }
  copy.close();
  std::error_code error;
  std::filesystem::rename(next, path_, error);
  if (error) throw_write_error(path_, error);
  width_ = vertices;
  writer_ = std::make_unique<NpyWriter<float>>(path_, NpyShape{width_, 3}, rows_);
}

}  // namespace sateen

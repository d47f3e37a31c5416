#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "host/geometry/animation.h"

namespace sateen {

// A .npy array of (frames, vertices, 3) floats. In a loop the last frame leads to the first.
std::shared_ptr<const Animation> read_sequence(const std::filesystem::path& file, std::size_t vertices, double fps,
                                               bool loop);

// The same from memory, in float32. Throws if its file would be too large to read again.
std::shared_ptr<const Animation> make_sequence(std::size_t frames, std::size_t vertices, double fps,
                                               const std::function<std::vector<Vec3d>(std::size_t frame)>& points_in);

// One of (frames, points, 3), in which points need not be finite.
std::vector<std::vector<Vec3d>> read_point_clouds(const std::filesystem::path& file);

}  // namespace sateen

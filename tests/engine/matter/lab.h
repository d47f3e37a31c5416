// Worlds from JSON text, for experiments that change them as they run.
#pragma once

#include <algorithm>
#include <numeric>

#include "host/scene/file/scene_reader.h"
#include "kernels/executor.h"
#include "tests/engine/executors.h"

namespace sateen::test {

inline std::shared_ptr<const SceneDescription> parsed(std::string_view json,
                                                      const std::vector<std::string>& settings = {}) {
  return std::make_shared<const SceneDescription>(parse_scene(json, ".", settings));
}

inline EngineOptions observed(EngineOptions options) {
  options.observed = true;
  return options;
}

class Lab : public Engine {
 public:
  Lab(std::string_view json, const EngineOptions& options, const std::vector<std::string>& settings = {},
      int worlds = 1)
      : Engine(std::vector(worlds, parsed(json, settings)), observed(options)) {}

  Lab& run(int frames) {
    for (int frame = 0; frame < frames; ++frame) step();
    EXPECT_EQ(report(0).status, WorldStatus::kOk);
    return *this;
  }

  [[nodiscard]] int count() const { return offsets().back(); }
  [[nodiscard]] Vec3d at(int vertex) const {
    const float* point = positions()->data() + 3 * static_cast<std::size_t>(vertex);
    return {point[0], point[1], point[2]};
  }
  [[nodiscard]] std::vector<Vec3f> values(Output output) const {
    std::vector<Vec3f> all(count());
    make_executor()->download(all.data(), array(output).data.get(), all.size() * sizeof(Vec3f));
    return all;
  }
  [[nodiscard]] Vec3d velocity(int vertex) const { return vec_cast<double>(values(Output::kVelocities)[vertex]); }
  [[nodiscard]] std::vector<float> world(int index) const {
    return {positions()->begin() + 3L * offsets()[index], positions()->begin() + 3L * offsets()[index + 1]};
  }
  [[nodiscard]] Mesh mesh() const {
    Mesh mesh{{}, triangles(0), {}, {}};
    for (int vertex = 0; vertex < offsets()[1]; ++vertex) mesh.points.push_back(at(vertex));
    return mesh;
  }

  void nominate_one(int vertex, const Nomination& nomination) {
    nominate(std::array{handles()[vertex]}, {&nomination, 1});
  }
};

}  // namespace sateen::test

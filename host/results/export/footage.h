// A result as other programs see it: named things, each of which deforms, moves as a whole, or stands still.
#pragma once

#include "host/results/result.h"

namespace sateen {

struct Actor {
  Part part;          // at the first frame; for a collider that does not deform, in its own axes
  int collider = -1;  // in the scene, or -1 for what was simulated
  bool deforms = false;
  bool moves = false;  // its pose changes
};

// Frames are counted as in the result. It holds one at a time.
class Footage {
 public:
  // All frames that the result holds, or only one.
  Footage(const std::filesystem::path& result, std::optional<int> frame);

  [[nodiscard]] int first_frame() const { return first_; }
  [[nodiscard]] int last_frame() const { return last_; }
  [[nodiscard]] int frame_count() const { return last_ - first_ + 1; }
  [[nodiscard]] const SceneDescription& scene() const { return result_.scene(); }
  // The last that the result holds.
  [[nodiscard]] int end_of_result() const { return result_.last_frame(); }
  // The simulated first, and then the colliders. A plane is a square that reaches well beyond the cloth.
  [[nodiscard]] const std::vector<Actor>& actors() const { return actors_; }

  // In the world, these are carried by the pose. That of an actor which deforms does nothing.
  [[nodiscard]] std::vector<Vec3d> points(const Actor& actor, int frame);
  [[nodiscard]] Pose pose(const Actor& actor, int frame);

  // All that was simulated as one mesh, like final.obj.
  [[nodiscard]] Mesh cloth(int frame) { return result_.cloth(frame); }

  // Such as "frames 0 to 120".
  [[nodiscard]] std::string frames_in_words() const;

 private:
  Actor collider_actor(int index);
  Mesh plane_mesh(int index);
  void find_movers();

  Result result_;
  int first_;
  int last_;
  std::vector<Actor> actors_;
  int held_frame_ = -1;
  std::vector<float> held_positions_;
};

}  // namespace sateen

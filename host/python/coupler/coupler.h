// Steps an engine and an mjData for each of its worlds as one. Only poses and wrenches leave the engine's device.
#pragma once

#include "host/engine/engine.h"
#include "host/python/coupler/exchange.h"

namespace sateen::mujoco {

class Coupler {
 public:
  struct Setup {
    std::vector<Link> links;
    std::vector<void*> datas;      // per world
    std::vector<void*> scratches;  // as many as may work side by side
    std::vector<int> own_counts;   // per world: the colliders before those of the links
    std::vector<double> reaches;   // m, per world: a point has cloth near it if a vertex is within this
    int steps = 1;                 // of MuJoCo, in a frame
  };

  Coupler(const Mujoco& mujoco, Setup setup);
  Coupler(const Coupler&) = delete;
  Coupler& operator=(const Coupler&) = delete;
  ~Coupler() = default;

  [[nodiscard]] const Linkage& linkage() const { return linkage_; }
  [[nodiscard]] std::vector<Pose> poses(int world) const;
  // Per world and link: a running mean of the cloth's wrench. It is part of a world's state.
  [[nodiscard]] std::span<Wrench> expected() { return expected_; }
  // Wall time so far: of the cloth, and of all else in step().
  [[nodiscard]] std::array<double, 2> seconds() const { return seconds_; }

  // The colliders jump to where the geoms are.
  void place(Engine& engine, Engine::Indices worlds);
  // They are there already.
  void accept(Engine::Indices worlds);
  // Places those whose qpos was set, or all if a body or a geom was moved in the model. Throws for a state that is not
  // finite.
  void follow_edits(Engine& engine, Engine::Indices worlds);
  // One frame of those of the worlds that have not stopped. `controls` are empty, or have a row for each of the worlds,
  // towards which `ctrl` goes by that share of the way.
  void step(Engine& engine, Engine::Indices worlds, std::span<const double> controls, double share);

 private:
  [[nodiscard]] int first_collider(const Engine& engine, int world) const;
  [[nodiscard]] std::vector<int> colliders_of(const Engine& engine, Engine::Indices worlds) const;
  [[nodiscard]] std::vector<double> layout_of(int world) const;
  [[nodiscard]] std::span<Wrench> expected_in(int world);
  [[nodiscard]] std::vector<Course> forecast(const Engine& engine, Engine::Indices worlds,
                                             std::span<const Frame> frames) const;
  // Calls work(exchange, k) for each k below `count`, on the engine's threads.
  void for_each(const Engine& engine, std::size_t count,
                const std::function<void(const Exchange&, std::size_t)>& work) const;

  Mujoco mujoco_;
  Setup setup_;
  Linkage linkage_;
  std::vector<Wrench> expected_;
  std::vector<std::vector<double>> layouts_;  // per world, as its colliders have it
  std::array<double, 2> seconds_{};
};

}  // namespace sateen::mujoco

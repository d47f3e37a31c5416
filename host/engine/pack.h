#pragma once

#include <oneapi/tbb/task_arena.h>

#include <condition_variable>
#include <mutex>
#include <stdexcept>

#include "host/engine/run_log.h"

namespace sateen {

// The simulation failed while it held several worlds. Each may well succeed alone.
class PackFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// One simulation whose worlds come and go. Threads each bring a scene, and take turns to step all that are there. A
// world has the same bits whatever its company.
class Pack {
 public:
  // Called before a world's first frame and after each, on the thread whose turn it is. Returning false ends the world.
  using Watcher = std::function<bool(std::span<const float> positions)>;

  explicit Pack(EngineOptions options);
  ~Pack();

  // Returns once the watcher has ended the world, or the solver has stopped it. With any `patience`, also after so many
  // frames in a row that cannot be used.
  RunLog run(std::shared_ptr<const SceneDescription> scene, const Watcher& goes_on, int patience = 0);

 private:
  struct Rider;

  [[nodiscard]] bool is_due_for_a_change() const;
  // Returns those that have ended, or failed.
  std::vector<Rider*> advance(const std::vector<Rider*>& arrivals, bool changes);
  void reseat();
  void step();
  void look_at(Rider& rider);

  EngineOptions options_;
  std::shared_ptr<Hardware> hardware_;
  tbb::task_arena builders_;

  std::mutex mutex_;
  std::condition_variable turn_;
  std::vector<Rider*> waiting_;
  bool is_driven_ = false;

  // Only for the thread whose turn it is.
  std::unique_ptr<Engine> engine_;
  std::vector<Rider*> riders_;
  int seats_ = 0;   // the engine's worlds, some of which may have ended
  int frames_ = 0;  // since it was built
};

}  // namespace sateen

#include "host/engine/pack.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "host/base/stopwatch.h"
#include "host/base/thread_count.h"
#include "host/engine/hardware.h"

namespace sateen {
namespace {

// A change uploads every world again and searches all its pairs anew, so arrivals and departures gather until they are
// this share of the worlds, or for this many frames.
constexpr double kLeastChange = 0.5;
constexpr int kMostFramesToWait = 30;

}  // namespace

struct Pack::Rider {
  Stopwatch stopwatch;
  Built world;
  const Watcher* goes_on;
  int patience;
  int bad_frames = 0;  // the latest, in a row
  int seat = -1;
  RunLog log{};
  std::exception_ptr failure{};
  bool has_ended = false;
  bool may_leave = false;  // under the mutex
};

Pack::Pack(EngineOptions options)
    : options_(std::move(options)),
      hardware_(std::make_shared<Hardware>(options_)),
      builders_(thread_count(options_.threads)) {
  options_.pack_worlds = true;
}

Pack::~Pack() = default;

RunLog Pack::run(std::shared_ptr<const SceneDescription> scene, const Watcher& goes_on, int patience) {
  Rider rider{{}, nullptr, &goes_on, patience};
  builders_.execute([&] { rider.world = build(std::move(scene), options_.tuning); });
  std::unique_lock lock(mutex_);
  waiting_.push_back(&rider);
  while (true) {
    turn_.wait(lock, [&] { return rider.may_leave || !is_driven_; });
    if (rider.may_leave) break;
    is_driven_ = true;
    const bool changes = is_due_for_a_change();
    const std::vector<Rider*> arrivals = changes ? std::exchange(waiting_, {}) : std::vector<Rider*>{};
    lock.unlock();
    const std::vector<Rider*> ended = advance(arrivals, changes);
    lock.lock();
    is_driven_ = false;
    for (Rider* each : ended) each->may_leave = true;
    if (!ended.empty()) turn_.notify_all();
  }
  if (rider.failure) std::rethrow_exception(rider.failure);
  return std::move(rider.log);
}

bool Pack::is_due_for_a_change() const {
  const auto riding = static_cast<double>(riders_.size());
  const double changes = static_cast<double>(waiting_.size()) + seats_ - riding;
  return changes >= kLeastChange * riding || (!waiting_.empty() && frames_ >= kMostFramesToWait);
}

std::vector<Pack::Rider*> Pack::advance(const std::vector<Rider*>& arrivals, bool changes) {
  riders_.insert(riders_.end(), arrivals.begin(), arrivals.end());
  try {
    changes ? reseat() : step();
  } catch (const std::exception& error) {
    const bool is_alone = riders_.size() == 1 && seats_ <= 1;
    for (Rider* rider : riders_) {
      rider->failure = is_alone ? std::current_exception() : std::make_exception_ptr(PackFailure(error.what()));
      rider->has_ended = true;
    }
  }
  std::vector<Rider*> ended;
  std::ranges::copy_if(riders_, std::back_inserter(ended), &Rider::has_ended);
  std::erase_if(riders_, [](const Rider* rider) { return rider->has_ended; });
  if (riders_.empty()) {
    engine_ = nullptr;
    seats_ = 0;
  }
  return ended;
}

// Those that ride on come first. Their states wait on the device.
void Pack::reseat() {
  std::vector<int> seats;
  std::vector<Built> worlds;
  for (const Rider* rider : riders_) {
    if (rider->seat >= 0) seats.push_back(rider->seat);
    worlds.push_back(rider->world);
  }
  const std::vector<SavedWorld> states = engine_ ? engine_->save(seats) : std::vector<SavedWorld>{};
  engine_ = nullptr;
  seats_ = static_cast<int>(riders_.size());
  frames_ = 0;
  engine_ = std::make_unique<Engine>(std::move(worlds), options_, hardware_);
  std::iota(seats.begin(), seats.end(), 0);
  engine_->restore(seats, states);
  for (int seat = 0; seat < seats_; ++seat) {
    Rider& rider = *riders_[seat];
    if (std::exchange(rider.seat, seat) >= 0) continue;
    rider.log.setup_seconds = rider.stopwatch.wall();
    look_at(rider);
  }
}

void Pack::step() {
  std::vector<int> seats(riders_.size());
  std::ranges::transform(riders_, seats.begin(), &Rider::seat);
  const Stopwatch stopwatch;
  engine_->step(seats);
  const double seconds = stopwatch.wall();
  ++frames_;
  for (Rider* rider : riders_) {
    if (!has_stopped(engine_->report(rider->seat).status)) rider->log.frame_seconds.push_back(seconds);
    look_at(*rider);
  }
}

void Pack::look_at(Rider& rider) {
  const std::size_t first = engine_->offsets()[rider.seat];
  const std::size_t end = engine_->offsets()[rider.seat + 1];
  const WorldReport& report = engine_->report(rider.seat);
  if (!has_stopped(report.status)) rider.log.verdicts.push_back({report.frame_status, report.findings});
  rider.bad_frames = report.frame_status == WorldStatus::kOk ? 0 : rider.bad_frames + 1;
  rider.log.was_given_up = rider.patience > 0 && rider.bad_frames >= rider.patience;
  try {
    rider.has_ended = has_stopped(report.status) ||
                      !(*rider.goes_on)(std::span(*engine_->positions()).subspan(3 * first, 3 * (end - first))) ||
                      rider.log.was_given_up;
  } catch (const std::exception&) {
    rider.failure = std::current_exception();
    rider.has_ended = true;
  }
  if (rider.has_ended) rider.log.complete(*engine_, rider.seat);
}

}  // namespace sateen

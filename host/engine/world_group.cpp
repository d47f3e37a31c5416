#include "host/engine/world_group.h"

#include <algorithm>

#include "host/engine/transfer.h"
#include "kernels/data/access.h"

namespace sateen {
namespace {

Outline outline_of(const Model& model) {
  Outline outline;
  int first = 0;
  for (const std::vector<int>& blocks : model.colours) {
    outline.colours.push_back({first, static_cast<int>(blocks.size())});
    first += outline.colours.back().count;
  }
  outline.levels = std::ranges::max(model.worlds, {}, &World::levels).levels;
  return outline;
}

}  // namespace

WorldGroup::WorldGroup(Scenes scenes, std::unique_ptr<Executor> executor, const EngineOptions& options)
    : WorldGroup(scenes, build_model(scenes, options.tuning.pair_skin), std::move(executor), options) {}

WorldGroup::WorldGroup(Scenes scenes, Model model, std::unique_ptr<Executor> executor, const EngineOptions& options)
    : executor_(std::move(executor)),
      memory_(*executor_, model, options.tuning, options.pair_capacity, options.observed),
      outline_(outline_of(model)),
      tallies_(scenes.size()),
      rounds_(options.fixed_work ? 1 : options.tuning.rounds),
      observed_(options.observed) {
  for (int index = 0; index < std::ssize(scenes); ++index) {
    const World& world = model.worlds[index];
    const auto pieces = std::span(model.pieces.pieces).subspan(world.pieces.first, world.pieces.count);
    members_.push_back({world,
                        model.places[index],
                        {scenes[index], std::move(model.facts[index]), world.levels, options},
                        first_state(model, index),
                        {pieces.begin(), pieces.end()},
                        {}});
  }
}

// Worlds are independent and repeatable, so when one needs its frame again, the others come to the same bits again.
void WorldGroup::step() {
  inspect_placed();
  memory_.save();
  upload_knots();
  while (!attempt_frame()) {
  }
  publish();
  std::vector<int> stepped;
  for (std::size_t world = 0; world < members_.size(); ++world) {
    Member& member = members_[world];
    if (!member.progress.is_idle()) stepped.push_back(static_cast<int>(world));
    member.progress.finish_frame(tallies_[world], movers_of(member), outlets_.positions.data());
    if (!observed_) member.progress.show_as_placed(outlets_.positions.data());
    if (observed_ && member.world.avatar_chunks.count > 0) sum_avatar_wrenches(member);
  }
  judge_frames(stepped);
}

void WorldGroup::upload_knots() {
  for (const Member& member : members_) {
    upload_at(*executor_, memory_.view().avatars.knots, member.world.guides.first, member.progress.sweep().knots);
  }
}

Plan WorldGroup::plan_frame() {
  Plan plan;
  plan.rounds = rounds_;
  std::vector<Clock> clocks;
  clocks.reserve(members_.size());
  for (const Member& member : members_) {
    const Clock& clock = clocks.emplace_back(member.progress.clock());
    plan.substeps = std::max(plan.substeps, clock.substeps);
    plan.iterations = std::max(plan.iterations, clock.iterations);
    plan.single_iterations |= clock.iterations == 1;
    plan.free_pieces |= member.progress.has_free_piece();
    plan.pinned_pieces |= member.progress.has_pinned_piece();
    plan.movers |= member.world.rigids.count > 0 && (observed_ || !member.progress.movers().are_keyed());
    for (int level = 0; level < kMaxLevels; ++level) {
      plan.stiff_bending[level] |= bends_stiffly(member.world, level, clock.h, memory_.view().tuning);
    }
  }
  wake_colliders(clocks);
  upload_at(*executor_, memory_.view().clocks, 0, clocks);
  movers_.clear();
  if (plan.movers) upload_movers(clocks);
  return plan;
}

void WorldGroup::wake_colliders(std::span<Clock> clocks) {
  std::vector<int> table(memory_.view().colliders.count);
  bool changed = false;
  for (std::size_t world = 0; world < members_.size(); ++world) {
    Member& member = members_[world];
    if (!member.progress.is_idle()) {
      std::vector<int> awake = member.progress.awake();
      clocks[world].woken = static_cast<int>(awake != member.awake);
      member.awake = std::move(awake);
    }
    changed |= clocks[world].woken != 0;
    clocks[world].awake = static_cast<int>(member.awake.size());
    std::ranges::copy(member.awake, table.begin() + member.world.colliders.first);
  }
  if (changed) upload_at(*executor_, memory_.view().colliders.awake, 0, table);
}

void WorldGroup::upload_movers(std::span<const Clock> clocks) {
  const RigidView& rigid = memory_.view().rigid;
  std::vector<Screw> columns;
  std::vector<ModeState> modes(rigid.mode_count);
  for (std::size_t world = 0; world < members_.size(); ++world) {
    const WorldProgress& progress = members_[world].progress;
    const Range own = members_[world].world.modes;
    progress.movers().write(progress.scene(), clocks[world], progress.track_time(), movers_, columns,
                            std::span(modes).subspan(own.first, own.count));
  }
  upload_at(*executor_, rigid.movers, 0, movers_);
  upload_at(*executor_, rigid.columns, 0, columns);
  upload_at(*executor_, rigid.modes, 0, modes);
  if (rigid.impulse_parts > 0) executor_->zero(rigid.impulses, sizeof(Screw) * rigid.count * (rigid.impulse_parts + 1));
}

std::span<const Mover> WorldGroup::movers_of(const Member& member) const {
  if (movers_.empty()) return {};
  return std::span(movers_).subspan(member.world.rigids.first, member.world.rigids.count);
}

bool WorldGroup::attempt_frame() {
  const Plan plan = plan_frame();
  const Status status = Step(*executor_, memory_, outline_, plan).frame();
  if (is_full(status)) {
    memory_.grow(status);
    return false;
  }
  download_tallies();
  if (plan.movers) movers_ = downloaded(*executor_, memory_.view().rigid.movers, {0, memory_.view().rigid.count});
  bool sound = true;
  for (std::size_t world = 0; world < members_.size(); ++world) {
    sound &= members_[world].progress.judge(tallies_[world], movers_of(members_[world]));
  }
  if (!sound) memory_.restore();
  return sound;
}

void WorldGroup::download_tallies() {
  executor_->download(tallies_.data(), memory_.view().tallies, tallies_.size() * sizeof(Tally));
}

// The download comes last, and so waits for the copies.
void WorldGroup::publish() {
  const View& view = memory_.view();
  const std::span<float> positions = outlets_.positions;
  for (std::size_t index = 0; index < outlets_.arrays.size(); ++index) {
    if (outlets_.arrays[index] == nullptr) continue;
    const float* from = index == 0 ? view.vertices.output : view.forces.outputs + (index - 1) * positions.size();
    executor_->copy(outlets_.arrays[index], from, positions.size_bytes());
  }
  executor_->download(positions.data(), view.vertices.output, positions.size_bytes());
}

}  // namespace sateen

// The schedule of a frame: the one place that says which kernel runs when, on any executor.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "kernels/executor.h"

namespace sateen {

// What the host knows of a set of worlds: enough to leave out launches that none of them needs.
struct Outline {
  std::vector<Range> colours;  // in View::colour_blocks
  int levels = 0;
  bool has_limits = false;
};

// The most that any world asks for in this frame.
struct Plan {
  int substeps = 0;
  int iterations = 0;
  int rounds = 0;
  bool single_iterations = false;  // some world has only one
  bool free_pieces = false;
  bool pinned_pieces = false;
  bool movers = false;  // some collider is steered, free or watched
  std::array<bool, kMaxLevels> stiff_bending{};
};

// A new kind of point row is one more entry here, and its kernels.
struct RowKernels {
  Kernel evaluate;
  Kernel update_duals;  // kCount without multipliers
};
inline constexpr std::array<RowKernels, kRowKindCount> kRowKernels = {{
    {Kernel::evaluate_ties, Kernel::update_tie_duals},
    {Kernel::evaluate_contacts, Kernel::update_contact_duals},
    {Kernel::evaluate_particle_pairs, Kernel::kCount},
    {Kernel::evaluate_layer_contacts, Kernel::update_layer_duals},
    {Kernel::evaluate_solids, Kernel::kCount},
}};

inline bool is_full(const Status& status) {
  return std::ranges::any_of(status.needed, [](int needed) { return needed != 0; });
}

// `Memory` owns the view, and has view() and reserve_candidates(count).
template <class Device, class Memory>
class Step {
 public:
  Step(Device& device, Memory& memory, const Outline& outline, const Plan& plan)
      : device_(device), memory_(memory), view_(memory.view()), outline_(outline), plan_(plan) {}

  // Ends early if a buffer fills; the status then says how much room it needed.
  Status frame() {
    open_substep();
    Status status = poll();
    for (int substep = 0; substep < plan_.substeps && !is_full(status); ++substep) {
      if (status.stale != 0) stage(Stage::kDetect, [&] { refresh_candidates(); });
      device_.replay("detect", 0, [&] { detect(); });
      device_.replay("relax", relax_variant(), [&] { relax(); });
      device_.replay("commit", static_cast<int>(plan_.movers), [&] {
        stage(Stage::kCertify, [&] { release_anchors(); });
        close_substep();
      });
      status = poll();
      if (status.held != 0 && !is_full(status)) status = finish_held_worlds(status);
    }
    stage(Stage::kCommit, [&] { tally(); });
    return is_certified() ? status : read_status();
  }

  void tally() {
    launch(Kernel::tally_chunks, view_.pieces.chunk_count);
    launch(Kernel::tally_bodies, view_.bodies.chunk_count);
    launch(Kernel::tally_worlds, view_.world_count);
    launch(Kernel::tally_stretch, view_.triangles.count);
    launch(Kernel::write_positions, view_.vertices.count);
    if (is_observed()) launch(Kernel::write_observations, view_.vertices.count);
  }

  // Of the worlds that View::inspection asks for.
  void count_crossings() {
    stage(Stage::kCommit, [&] {
      if (has_colliders()) launch(Kernel::cross_colliders, view_.contact.face_count);
      if (!has_layers()) return;
      launch(Kernel::bound_clusters, view_.layers.cluster_count);
      fit_nodes(kBetweenFrames);
      if (view_.bodies.count > 0) launch(Kernel::find_pinches, view_.layers.cluster_count);
      launch(Kernel::cross_clusters, view_.layers.cluster_count);
    });
  }

 private:
  void open_substep() {
    stage(Stage::kPose, [&] {
      launch(Kernel::pose_tracks, view_.track_count);
      if (plan_.movers) launch(Kernel::pose_movers, view_.rigid.count);
    });
    stage(Stage::kPredict, [&] {
      launch(Kernel::predict_vertices, view_.vertices.count);
      if (view_.wind.airs != nullptr) blow();
      if (is_pushed()) launch(Kernel::push_vertices, view_.vertices.count);
      launch(Kernel::pose_bodies, view_.bodies.count);
      launch(Kernel::hold_pins, view_.pin_count);
      if (has_grips()) launch(Kernel::hold_grips, view_.vertices.count);
      launch(Kernel::predict_ties, rows(kTieRows));
      launch(Kernel::predict_triangles, view_.triangles.count);
      if (has_colliders()) launch(Kernel::survey_motion, view_.vertices.count);
      if (is_pressed()) launch(Kernel::feel_movers, view_.vertices.count);
    });
  }

  void blow() {
    launch(Kernel::advance_gusts, view_.world_count);
    launch(Kernel::blow_on_triangles, view_.triangles.count);
    launch(Kernel::blow_on_vertices, view_.vertices.count);
  }

  void detect() {
    stage(Stage::kDetect, [&] {
      launch(Kernel::begin_solving, view_.world_count);
      if (view_.particles.bucket_count > 0) find_particle_pairs();
      if (has_layers()) {
        find_layer_pairs({0, kBeforeDescent});
        make_layer_contacts();
        if (view_.spheres.has_balls) launch(Kernel::feel_balls, view_.vertices.count);
      }
      if (has_colliders()) {
        find_pairs({0, kBeforeDescent});
        make_contacts();
      }
      if (has_seats()) launch(Kernel::find_supports, view_.rigid.count);
      roll_spheres({0, kBeforeDescent});
      launch(Kernel::aim_vertices, view_.vertices.count);
    });
  }

  // Two iterations read the same backwards: a sweep, the levels up and down, and the sweep reversed. What they leave
  // unsolved then acts as a little more mass. In a lopsided order it turns ripples into each other, and they grow.
  //
  // The last dual update follows the last step of the pieces, so the multipliers are the forces that balanced momentum.
  void relax() {
    for (int iteration = 0; iteration < plan_.iterations; ++iteration) {
      if (iteration > 0) stage(Stage::kDuals, [&] { update_duals(iteration); });
      if (iteration > 0 && view_.tuning.fresh_normals) {
        stage(Stage::kDetect, [&] { launch(Kernel::turn_layer_contacts, rows(kLayerRows), {iteration}); });
      }
      stage(Stage::kPatches, [&] {
        if (has_modes() || (plan_.free_pieces && iteration == 0)) update_pieces({iteration, kFreePieces});
        evaluate_bending({iteration, kBeforeSweep});
        if (iteration > 0 || plan_.single_iterations) cycle_patches(iteration);
      });
      stage(Stage::kVertices, [&] { update_vertices(iteration); });
    }
    stage(Stage::kPatches, [&] { balance_pieces(); });
    stage(Stage::kDuals, [&] {
      update_duals(0);
      if (is_observed()) launch(Kernel::gather_forces, view_.vertices.count);
    });
  }

  // Opening the next substep here lets one look at the status serve both.
  void close_substep() {
    stage(Stage::kCommit, [&] {
      launch(Kernel::note_dents, view_.bodies.count);
      if (plan_.movers) launch(Kernel::commit_movers, view_.world_count);
      if (has_layers()) launch(Kernel::weigh_rebounds, view_.spheres.count);
      launch(Kernel::commit_spheres, view_.spheres.count);
      launch(Kernel::commit_vertices, view_.vertices.count);
      if (view_.spheres.has_balls) launch(Kernel::bounce_balls, view_.vertices.count);
      launch(Kernel::tick_clocks, view_.world_count);
    });
    open_substep();
  }

  void balance_pieces() {
    if (plan_.pinned_pieces && plan_.stiff_bending[0]) evaluate_bending({0, kForPins});
    launch(Kernel::find_strides, view_.vertices.count);
    launch(Kernel::evaluate_work, view_.triangles.count);
    launch(Kernel::sum_work, view_.vertices.count);
    update_pieces({0, kAllPieces});
    launch(Kernel::note_leads, view_.vertices.count);
  }

  void update_pieces(Pass pass) {
    evaluate_rows(pass.iteration);
    launch(Kernel::sum_pieces, view_.pieces.chunk_count, pass);
    launch(Kernel::solve_pieces, view_.pieces.count, pass);
    if (view_.pieces.count > view_.world_count) launch(Kernel::join_pieces, view_.world_count, pass);
    if (has_modes() || (is_observed() && plan_.movers && pass.index == kAllPieces)) update_movers(pass);
    launch(Kernel::move_pieces, view_.vertices.count, pass);
  }

  void update_movers(Pass pass) {
    launch(Kernel::sum_reactions, view_.pieces.chunk_count, pass);
    launch(Kernel::solve_movers, view_.world_count, pass);
    if (!has_modes()) return;
    launch(Kernel::follow_movers, rows(kContactRows), pass);
    if (has_grips()) launch(Kernel::carry_grips, view_.vertices.count, pass);
  }

  void cycle_patches(int iteration) {
    for (int level = 0; iteration > 0 && level < outline_.levels - 1; ++level) update_patches({iteration, level, true});
    for (int level = outline_.levels - 1; level >= 0; --level) update_patches({iteration, level});
  }

  void update_patches(Pass pass) {
    const LevelView& level = view_.levels[pass.index];
    evaluate_rows(pass.iteration);
    launch(Kernel::evaluate_membrane, view_.triangles.count, pass);
    launch(Kernel::sum_loads, view_.vertices.count, pass);
    launch(Kernel::sum_patches, level.chunk_count, pass);
    launch(Kernel::solve_patches, level.patch_count, pass);
    launch(Kernel::move_patches, view_.vertices.count, pass);
    if (plan_.stiff_bending[pass.index]) evaluate_bending(pass);
  }

  void update_vertices(int iteration) {
    if (view_.strands.count > 0) {
      evaluate_rows(iteration);
      launch(Kernel::update_strands, view_.strands.count, {iteration});
    }
    evaluate_rows(iteration);
    launch(Kernel::yield_bodies, view_.bodies.count, {iteration});
    const std::size_t colours = outline_.colours.size();
    for (std::size_t i = 0; i < colours; ++i) {
      const Range colour = outline_.colours[iteration % 2 == 0 ? i : colours - 1 - i];
      launch(Kernel::update_vertices, colour.count * kBlock, {iteration, colour.first});
    }
  }

  void update_duals(int iteration) {
    for (int kind = 0; kind < kRowKindCount; ++kind) {
      const Kernel kernel = kRowKernels[kind].update_duals;
      if (kernel != Kernel::kCount) launch(kernel, rows(kind), {iteration});
    }
    if (has_seats()) launch(Kernel::update_support_duals, view_.rigid.count, {iteration});
    if (outline_.has_limits) launch(Kernel::update_limit_duals, view_.triangles.count, {iteration});
    roll_spheres({iteration, kAfterDescent});
  }

  void roll_spheres(Pass pass) {
    if (view_.spheres.count == 0) return;
    launch(Kernel::turn_spheres, view_.spheres.count, pass);
    launch(Kernel::roll_contacts, rows(kContactRows), pass);
    launch(Kernel::roll_layer_contacts, rows(kLayerRows), pass);
  }

  void evaluate_rows(int iteration) {
    for (int kind = 0; kind < kRowKindCount; ++kind) launch(kRowKernels[kind].evaluate, rows(kind), {iteration});
  }

  void evaluate_bending(Pass pass) {
    launch(Kernel::evaluate_bending, view_.triangles.count, pass);
    launch(Kernel::sum_bending, view_.vertices.count, pass);
  }

  void find_particle_pairs() {
    const ParticleView& particles = view_.particles;
    const int vertices = view_.vertices.count;
    launch(Kernel::hash_particles, vertices);
    device_.group({particles.bucket, {vertices}, 1, particles.bucket_count, particles.by_bucket});
    launch(Kernel::pack_particles, Extent{vertices, particles.by_bucket.first + particles.bucket_count});
    build_list(kParticleList, Kernel::count_particle_pairs, Kernel::fill_particle_pairs, vertices,
               particles.first_pair);
    group_by_vertex(view_.rows[kParticleRows].keys, rows(kParticleRows), view_.rows[kParticleRows].by_vertex);
  }

  void refresh_candidates() {
    const ContactView& contact = view_.contact;
    const int faces = contact.face_count;
    launch(Kernel::count_candidates, faces);
    device_.scan(view_.counts, contact.next_first_candidate, faces + 1);
    int total = 0;
    device_.download(&total, contact.next_first_candidate + faces, sizeof total);
    memory_.reserve_candidates(total);
    launch(Kernel::fill_candidates, faces);
    device_.copy(contact.first_candidate, contact.next_first_candidate, (faces + 1) * sizeof(int));
    launch(Kernel::accept_candidates, view_.vertices.count);
    launch(Kernel::end_refresh, view_.world_count);
  }

  void find_pairs(Pass pass) {
    const ContactView& contact = view_.contact;
    build_list(kPairList, Kernel::count_pairs, Kernel::fill_pairs, contact.face_count, contact.first_pair, pass);
    launch(Kernel::separate_pairs, pairs(), pass);
  }

  void make_contacts() {
    const ContactView& contact = view_.contact;
    launch(Kernel::remember_contacts, rows(kContactRows));
    device_.copy(contact.last_first_contact, contact.first_contact, (contact.face_count + 1) * sizeof(int));
    build_list(kContactList, Kernel::count_contacts, Kernel::fill_contacts, contact.face_count, contact.first_contact);
    group_by_vertex(view_.rows[kContactRows].keys, rows(kContactRows), view_.rows[kContactRows].by_vertex);
    if (is_pressed()) launch(Kernel::share_areas, rows(kContactRows));
  }

  // The kernels decide for themselves whether the meetings are stale, so the host need not look.
  void find_meetings(Pass pass) {
    const LayerView& layers = view_.layers;
    device_.zero(layers.stale, sizeof(int));
    device_.zero(layers.searched, sizeof(int));
    launch(Kernel::note_ways, view_.vertices.count, pass);
    launch(Kernel::survey_clusters, layers.cluster_count, pass);
    launch(Kernel::widen_clusters, layers.cluster_count);
    fit_nodes(0);
    build_list(kMeetingList, Kernel::count_meetings, Kernel::fill_meetings, layers.cluster_count,
               layers.next_meetings.first);
    launch(Kernel::accept_meetings, layers.cluster_count);
  }

  void fit_nodes(int iteration) {
    for (int tier = 0; tier == 0 || (view_.layers.most_clusters - 1) >> (kNodeFanBits * tier) != 0; ++tier) {
      launch(Kernel::fit_nodes, view_.layers.node_count, {iteration, tier});
    }
  }

  void find_layer_pairs(Pass pass) {
    const LayerView& layers = view_.layers;
    find_meetings(pass);
    launch(Kernel::review_meetings, Extent{layers.meetings.capacity, layers.meetings.count}, pass);
    build_list(kLayerPairList, Kernel::count_layer_pairs, Kernel::fill_layer_pairs, layers.cluster_count,
               layers.pairs.first, pass);
  }

  void make_layer_contacts() {
    const LayerView& layers = view_.layers;
    const int vertices = view_.vertices.count;
    launch(Kernel::find_touches, layer_pairs());
    device_.group({layers.owners, layer_pairs(), 1, vertices, layers.touches_by_owner});
    launch(Kernel::remember_layer_contacts, rows(kLayerRows));
    device_.copy(layers.last_first_contact, layers.first_contact, (vertices + 1) * sizeof(int));
    build_list(kLayerContactList, Kernel::count_layer_contacts, Kernel::fill_layer_contacts, vertices,
               layers.first_contact);
    group_by_vertex(view_.rows[kLayerRows].keys, rows(kLayerRows), view_.rows[kLayerRows].by_vertex);
  }

  void release_anchors() {
    if (!is_certified()) return;
    launch(Kernel::check_planes, pairs());
    launch(Kernel::release_anchors, view_.vertices.count);
    if (!has_layers()) return;
    find_layer_pairs({0, kAfterDescent});
    launch(Kernel::find_strikes, layer_pairs(), {0, kAfterDescent});
    launch(Kernel::hold_struck_worlds, view_.world_count);
  }

  // Rounds of the certificate, each with a detection of its own, until every anchor has arrived or stopped gaining,
  // and no layers strike.
  Status finish_held_worlds(Status status) {
    stage(Stage::kCertify, [&] {
      for (int round = 1; status.held != 0 && !is_full(status); ++round) {
        const Pass pass{round < plan_.rounds ? 0 : kLastRounds, kInRound};
        if (has_colliders()) {
          launch(Kernel::survey_anchors, view_.vertices.count, pass);
          if ((status.stale | poll().stale) != 0) refresh_candidates();
        }
        device_.replay("certify", pass.iteration, [&] {
          if (has_colliders()) advance_anchors(pass);
          if (has_layers()) part_layers(pass);
          launch(Kernel::end_round, view_.world_count, pass);
        });
        status = poll();
      }
    });
    device_.replay("commit held", static_cast<int>(plan_.movers), [&] { close_substep(); });
    return poll();
  }

  void advance_anchors(Pass pass) {
    find_pairs(pass);
    group_by_vertex(view_.contact.pair_vertices, pairs(), view_.contact.pairs_by_vertex);
    launch(Kernel::advance_anchors, view_.vertices.count, pass);
    if (has_modes()) launch(Kernel::open_jams, view_.world_count, pass);
  }

  void part_layers(Pass pass) {
    find_layer_pairs(pass);
    launch(Kernel::find_strikes, layer_pairs(), pass);
    group_by_vertex(view_.layers.strikes, layer_pairs(), view_.layers.strikes_by_vertex);
    launch(Kernel::weigh_strikes, view_.vertices.count);
    launch(Kernel::part_layers, view_.vertices.count, pass);
  }

  // Count, scan and fill per owner, which gives a list the same order on any device.
  void build_list(List list, Kernel count, Kernel fill, int owners, int* first, Pass pass = {}) {
    launch(count, owners, pass);
    device_.scan(view_.counts, first, owners + 1);
    launch(Kernel::admit_list, 1, {0, list});
    launch(fill, owners, pass);
  }

  void group_by_vertex(const Int4* keys, Extent extent, Groups groups) {
    device_.group({reinterpret_cast<const int*>(keys), extent, 4, view_.vertices.count, groups});
  }

  // Without a certificate nothing in a frame waits on the host.
  Status poll() { return is_certified() ? read_status() : Status{}; }

  Status read_status() {
    Status status;
    device_.download(&status, view_.status, sizeof status);
    if (status.held != 0 || status.stale != 0) device_.zero(view_.status, offsetof(Status, needed));
    return status;
  }

  [[nodiscard]] int relax_variant() const {
    int variant = plan_.iterations;
    for (const bool flag : {plan_.single_iterations, plan_.free_pieces, plan_.pinned_pieces}) {
      variant = 2 * variant + static_cast<int>(flag);
    }
    for (const bool stiff : plan_.stiff_bending) variant = 2 * variant + static_cast<int>(stiff);
    return variant;
  }

  template <class Work>
  void stage(Stage name, const Work& work) {
    device_.begin_stage(name);
    work();
    device_.end_stage(name);
  }

  void launch(Kernel kernel, Extent extent, Pass pass = {}) { device_.launch(kernel, view_, pass, extent); }
  void launch(Kernel kernel, int count, Pass pass = {}) { launch(kernel, Extent{count}, pass); }
  [[nodiscard]] Extent rows(int kind) const { return {view_.rows[kind].capacity, view_.rows[kind].count}; }
  [[nodiscard]] Extent pairs() const { return {view_.contact.pair_capacity, view_.contact.pair_count}; }
  [[nodiscard]] Extent layer_pairs() const { return {view_.layers.pairs.capacity, view_.layers.pairs.count}; }
  [[nodiscard]] bool has_colliders() const { return view_.colliders.count > 0; }
  [[nodiscard]] bool has_layers() const { return view_.layers.cluster_count > 0; }
  [[nodiscard]] bool has_modes() const { return view_.rigid.mode_count > 0; }
  [[nodiscard]] bool is_pressed() const { return view_.rigid.pressing != nullptr; }
  [[nodiscard]] bool has_seats() const { return view_.rigid.seat_count > 0; }
  [[nodiscard]] bool has_grips() const { return view_.rigid.grips != nullptr; }
  [[nodiscard]] bool is_pushed() const { return view_.pushes.fields != nullptr || view_.pushes.forces != nullptr; }
  [[nodiscard]] bool is_observed() const { return view_.forces.outputs != nullptr; }
  [[nodiscard]] bool is_certified() const { return has_colliders() || has_layers(); }

  Device& device_;
  Memory& memory_;
  const View& view_;
  const Outline& outline_;
  const Plan& plan_;
};

}  // namespace sateen

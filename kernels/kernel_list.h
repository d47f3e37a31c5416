// Every kernel, once. Executors build their entry points and profiler names from this list.
//
// WIDE(name) is `template <class Real> name(view, pass, first)`, and works on one item per lane.
// NARROW(name) is `name(view, pass, item)`. Items of one launch are independent, and may run in any order.
#pragma once

#include <cstdint>

#include "kernels/sensors/kernel_list.h"

#define SATEEN_KERNELS(WIDE, NARROW) \
  NARROW(pose_tracks)                \
  NARROW(pose_movers)                \
  WIDE(predict_vertices)             \
  NARROW(advance_gusts)              \
  WIDE(blow_on_triangles)            \
  NARROW(blow_on_vertices)           \
  NARROW(push_vertices)              \
  NARROW(pose_bodies)                \
  NARROW(hold_pins)                  \
  NARROW(hold_grips)                 \
  WIDE(predict_triangles)            \
  NARROW(predict_ties)               \
  WIDE(survey_motion)                \
  NARROW(feel_movers)                \
  NARROW(count_candidates)           \
  NARROW(fill_candidates)            \
  NARROW(accept_candidates)          \
  NARROW(end_refresh)                \
  NARROW(begin_solving)              \
  NARROW(admit_list)                 \
  NARROW(hash_particles)             \
  NARROW(pack_particles)             \
  WIDE(count_particle_pairs)         \
  WIDE(fill_particle_pairs)          \
  NARROW(count_pairs)                \
  NARROW(fill_pairs)                 \
  NARROW(separate_pairs)             \
  NARROW(remember_contacts)          \
  NARROW(count_contacts)             \
  NARROW(fill_contacts)              \
  NARROW(share_areas)                \
  NARROW(find_supports)              \
  NARROW(note_ways)                  \
  NARROW(survey_clusters)            \
  NARROW(widen_clusters)             \
  NARROW(fit_nodes)                  \
  NARROW(count_meetings)             \
  NARROW(fill_meetings)              \
  NARROW(accept_meetings)            \
  WIDE(review_meetings)              \
  NARROW(count_layer_pairs)          \
  WIDE(fill_layer_pairs)             \
  WIDE(find_touches)                 \
  NARROW(remember_layer_contacts)    \
  NARROW(count_layer_contacts)       \
  NARROW(fill_layer_contacts)        \
  NARROW(feel_balls)                 \
  NARROW(aim_vertices)               \
  NARROW(turn_layer_contacts)        \
  NARROW(evaluate_ties)              \
  WIDE(evaluate_contacts)            \
  WIDE(evaluate_particle_pairs)      \
  WIDE(evaluate_layer_contacts)      \
  WIDE(evaluate_solids)              \
  WIDE(evaluate_membrane)            \
  WIDE(evaluate_bending)             \
  WIDE(sum_bending)                  \
  WIDE(find_strides)                 \
  WIDE(evaluate_work)                \
  WIDE(sum_work)                     \
  NARROW(sum_pieces)                 \
  NARROW(solve_pieces)               \
  NARROW(join_pieces)                \
  NARROW(sum_reactions)              \
  NARROW(solve_movers)               \
  NARROW(follow_movers)              \
  NARROW(carry_grips)                \
  NARROW(move_pieces)                \
  WIDE(note_leads)                   \
  WIDE(sum_loads)                    \
  NARROW(sum_patches)                \
  NARROW(solve_patches)              \
  WIDE(move_patches)                 \
  NARROW(update_strands)             \
  NARROW(yield_bodies)               \
  WIDE(update_vertices)              \
  NARROW(update_tie_duals)           \
  NARROW(update_contact_duals)       \
  NARROW(update_layer_duals)         \
  WIDE(update_limit_duals)           \
  NARROW(update_support_duals)       \
  NARROW(turn_spheres)               \
  NARROW(roll_contacts)              \
  NARROW(roll_layer_contacts)        \
  NARROW(gather_forces)              \
  NARROW(check_planes)               \
  NARROW(release_anchors)            \
  NARROW(survey_anchors)             \
  NARROW(advance_anchors)            \
  NARROW(open_jams)                  \
  WIDE(find_strikes)                 \
  NARROW(hold_struck_worlds)         \
  NARROW(weigh_strikes)              \
  NARROW(part_layers)                \
  NARROW(end_round)                  \
  NARROW(note_dents)                 \
  NARROW(commit_movers)              \
  NARROW(weigh_rebounds)             \
  NARROW(commit_spheres)             \
  WIDE(commit_vertices)              \
  NARROW(bounce_balls)               \
  NARROW(tick_clocks)                \
  NARROW(tally_chunks)               \
  NARROW(tally_bodies)               \
  NARROW(tally_worlds)               \
  WIDE(tally_stretch)                \
  NARROW(cross_colliders)            \
  NARROW(bound_clusters)             \
  NARROW(find_pinches)               \
  NARROW(cross_clusters)             \
  NARROW(write_observations)         \
  NARROW(write_positions)            \
  SATEEN_SENSOR_KERNELS(WIDE, NARROW)

namespace sateen {

#define SATEEN_ENUMERATE(name) name,
enum class Kernel : std::uint8_t { SATEEN_KERNELS(SATEEN_ENUMERATE, SATEEN_ENUMERATE) kCount };
#undef SATEEN_ENUMERATE

}  // namespace sateen

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "host/model/patch_stiffness.h"
#include "host/model/world_parts.h"
#include "kernels/data/team.h"

namespace sateen {
namespace {

// Chunks about as long as they are many keep both steps of the sum short.
int chunk_length_of_patch(int entries) { return std::max(64, static_cast<int>(std::sqrt(entries))); }

// A vertex with its rows costs a few times what a chunk's sums do. A team takes its leaves at a time.
int chunk_length_of_piece(int vertices) {
  return kTeamLeaves * static_cast<int>(std::ceil(std::sqrt(vertices) / (2 * kTeamLeaves)));
}

Range add_chunks(std::vector<Chunk>& chunks, Range entries, int length, int owner) {
  const int first = size_of(chunks);
  for (int done = 0; done < entries.count; done += length) {
    chunks.push_back({{entries.first + done, std::min(length, entries.count - done)}, 0, owner});
  }
  return {first, size_of(chunks) - first};
}

void shift_chunks(std::vector<Chunk>& chunks, int world, int first_entry, int first_owner) {
  for (Chunk& chunk : chunks)
    chunk = {{chunk.entries.first + first_entry, chunk.entries.count}, world, chunk.owner + first_owner};
}

// As LevelView::shares. The first patch, which has the most weight, takes what rounding leaves.
Int4 words_of(const Shares& shares, int weight_bits) {
  Int4 words{};
  if (shares.patches[0] < 0) return words;
  const int one = 1 << (weight_bits - 1);
  words.at[0] = (shares.patches[0] << weight_bits) + one;
  for (int k = 1; k < 4 && shares.patches[k] >= 0; ++k) {
    const auto weight = static_cast<int>(std::lround(shares.weights[k] * static_cast<float>(one)));
    words.at[k] = (shares.patches[k] << weight_bits) + weight;
    words.at[0] -= weight;
  }
  return words;
}

PatchEntry entry_of(int slot, float weight, float slope) {
  const auto low = static_cast<int>((std::bit_cast<std::uint32_t>(slope) + 0x8000U) >> 16U);
  const double high = std::round((double{weight} / PatchEntry::kWeightUnit - low) / 0x10000);
  return {slot, static_cast<int>(std::clamp<double>(high, 0, 0x7FFF)) * 0x10000 + low};
}

// Returns the bits of weight. A float has no use for more than 24.
int add_shares(LevelArrays<OnHost>& arrays, const WorldParts& parts, const PatchLevel& level) {
  const int bits = std::min(24, std::countl_zero(static_cast<std::uint32_t>(level.patch_count)) - 1);
  arrays.shares.resize(parts.layout.vertex.size());
  for (int vertex = 0; vertex < parts.surface.size(); ++vertex) {
    arrays.shares[parts.slot(vertex)] = words_of(level.shares[vertex], bits);
  }
  return bits;
}

// Per patch, 4 vertex + place, in the order of memory.
Lists members_of(const WorldParts& parts, const PatchLevel& level) {
  std::vector<Edge> pairs;
  for (const int vertex : parts.layout.vertex) {
    for (int k = 0; vertex >= 0 && k < 4 && level.shares[vertex].patches[k] >= 0; ++k) {
      pairs.push_back({level.shares[vertex].patches[k], 4 * vertex + k});
    }
  }
  return group_items(level.patch_count, pairs);
}

// Returns the level's bending rate. Pins are left out of what is stored, as kernels add them for as long as they hold.
float add_level(LevelArrays<OnHost>& arrays, const WorldParts& parts, const PatchLevel& level,
                const std::vector<bool>& pinned) {
  const Surface& surface = parts.surface;
  const auto slopes = patch_slopes(surface, level);
  const auto bending = patch_bending(surface, parts.plates, level, pinned);
  const Lists members = members_of(parts, level);
  double rate = 0;
  for (int patch = 0; patch < level.patch_count; ++patch) {
    const Range entries{size_of(arrays.entries), size_of(members[patch])};
    double mass = 0;
    for (const int member : members[patch]) {
      const int vertex = member / 4;
      const float weight = level.shares[vertex].weights[member % 4];
      arrays.entries.push_back(entry_of(parts.slot(vertex), weight, slopes[vertex][member % 4]));
      mass += weight * surface.mass[vertex];
    }
    if (mass > 0) rate = std::max(rate, bending[patch].clamped / mass);
    arrays.patches.push_back(
        {add_chunks(arrays.chunks, entries, chunk_length_of_patch(entries.count), size_of(arrays.patches)), 0,
         static_cast<float>(bending[patch].stiffness), static_cast<float>(bending[patch].damping)});
  }
  return static_cast<float>(rate);
}

}  // namespace

void add_pieces(Model& model, const WorldParts& parts) {
  PieceArrays<OnHost>& arrays = model.pieces;
  model.worlds.back().pieces.count = parts.pieces.size();
  model.facts.back().first_free = kUnlimited;
  for (int index = 0; index < parts.pieces.size(); ++index) {
    const Range entries{size_of(arrays.entries), size_of(parts.pieces[index])};
    double pinned_until = 0;
    for (const int vertex : parts.pieces[index]) {
      arrays.entries.push_back(parts.slot(vertex));
      model.vertices.piece[parts.slot(vertex)] = size_of(arrays.pieces);
      pinned_until = std::max(pinned_until, parts.release[vertex]);
    }
    std::sort(arrays.entries.begin() + entries.first, arrays.entries.end());
    arrays.pieces.push_back(
        {add_chunks(arrays.chunks, entries, chunk_length_of_piece(entries.count), size_of(arrays.pieces)),
         arrays.entries[entries.first], entries.count == 1, pinned_until});
    model.facts.back().first_free = std::min(model.facts.back().first_free, pinned_until);
    model.facts.back().last_free = std::max(model.facts.back().last_free, pinned_until);
  }
}

void add_patches(Model& model, const WorldParts& parts) {
  std::vector<bool> pinned(parts.release.size());
  for (std::size_t vertex = 0; vertex < pinned.size(); ++vertex) pinned[vertex] = parts.release[vertex] > 0;
  const std::vector<PatchLevel> levels = patch_levels(parts.surface, parts.pieces);
  World& world = model.worlds.back();
  world.levels = size_of(levels);
  tbb::parallel_for(0, world.levels, [&](int index) {
    LevelArrays<OnHost>& arrays = model.levels[index];
    world.patches[index].count = levels[index].patch_count;
    world.weight_bits[index] = add_shares(arrays, parts, levels[index]);
    world.bending_rate[index] = add_level(arrays, parts, levels[index], pinned);
  });
}

void shift_pieces(Model& own, const Starts& starts) {
  const PieceArrays<OnHost>& before = starts.before.pieces;
  own.worlds[0].pieces.first = size_of(before.pieces);
  shift(own.vertices.piece, size_of(before.pieces));
  shift(own.pieces.entries, starts.slot);
  shift_chunks(own.pieces.chunks, starts.world, size_of(before.entries), size_of(before.pieces));
  for (Piece& piece : own.pieces.pieces) {
    piece.chunks.first += size_of(before.chunks);
    piece.origin += starts.slot;
  }
}

void shift_patches(Model& own, const Starts& starts) {
  for (int level = 0; level < kMaxLevels; ++level) {
    const LevelArrays<OnHost>& before = starts.before.levels[level];
    LevelArrays<OnHost>& arrays = own.levels[level];
    own.worlds[0].patches[level].first = size_of(before.patches);
    for (PatchEntry& entry : arrays.entries) entry.vertex += starts.slot;
    shift_chunks(arrays.chunks, starts.world, size_of(before.entries), size_of(before.patches));
    for (Patch& patch : arrays.patches) {
      patch.chunks.first += size_of(before.chunks);
      patch.world = starts.world;
    }
  }
}

}  // namespace sateen

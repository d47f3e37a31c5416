// A whole strand as one block of the descent. Its links make a chain, which one pass out and one back solve exactly.
// Vertex by vertex, so stiff a chain would not converge, and would gain energy as it whips.
#pragma once

#include "kernels/data/rigid_access.h"
#include "kernels/solver/pieces.h"

namespace sateen {

// Of the strand's own links, only the forces.
struct StrandSum {
  Range links;
  VertexSum sum;

  SATEEN_FN void add(const View& view, int kind, int row, float weight) {
    if (kind == kDistanceRows && row >= links.first && row < links.first + links.count) {
      sum.block.force += weight * view.rows[kind].results[row].block.force;
    } else {
      sum.add(view, kind, row, weight);
    }
  }
};

SATEEN_FN Block<double> block_without_links(const View& view, Range links, int vertex) {
  StrandSum own{links, {}};
  own.sum.block += inertia_block(view.vertices, vertex);
  sum_rows(view, vertex, own);
  const Block<float> block = unpacked(own.sum.block);
  return {vec_cast<double>(block.force), sym_cast<double>(block.stiffness)};
}

SATEEN_FN Sym3<double> link_stiffness(const View& view, int link) {
  return sym_cast<double>(unpacked(view.rows[kDistanceRows].results[link].block).stiffness);
}

// What a link's far end feels of all that lies behind it: the two in series.
SATEEN_FN Block<double> through_link(const Block<double>& behind, const Sym3<double>& link) {
  const Sym3<double> both = behind.stiffness + link;
  const Vec3d x = link * solve(both, behind.stiffness * Vec3d{1, 0, 0});
  const Vec3d y = link * solve(both, behind.stiffness * Vec3d{0, 1, 0});
  const Vec3d z = link * solve(both, behind.stiffness * Vec3d{0, 0, 1});
  return {link * solve(both, behind.force), {{x.x, y.y, z.z}, {z.y, z.x, y.x}}};
}

SATEEN_FN void update_strands(const View& view, Pass pass, int index) {
  const Range links = view.distances.strands[index];
  if (!is_relaxing(view.clocks[view.distances.constraints[links.first].world], pass)) return;
  const Int4* ends = view.rows[kDistanceRows].vertices;
  Offset<float>* trial = view.vertices.trial;
  Block<double>* behind = view.distances.behind;
  const int last = links.first + links.count - 1;
  Block<double> felt{};
  for (int link = links.first; link <= last; ++link) {
    felt += block_without_links(view, links, ends[link].at[0]);
    behind[link] = felt;
    const Sym3<double> stiffness = link_stiffness(view, link);
    felt = trial[ends[link].at[0]].freedom > 0 ? through_link(felt, stiffness) : Block<double>{{}, stiffness};
  }
  felt += block_without_links(view, links, ends[last].at[1]);
  Vec3d move = static_cast<double>(trial[ends[last].at[1]].freedom) * solve(felt.stiffness, felt.force);
  trial[ends[last].at[1]] += pack(vec_cast<float>(move));
  for (int link = last; link >= links.first; --link) {
    const Sym3<double> stiffness = link_stiffness(view, link);
    Offset<float>& own = trial[ends[link].at[0]];
    move = static_cast<double>(own.freedom) *
           solve(behind[link].stiffness + stiffness, behind[link].force + stiffness * move);
    own += pack(vec_cast<float>(move));
  }
}

}  // namespace sateen

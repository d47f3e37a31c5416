// Each world's way through its frame, and the bookkeeping of buffers that may fill.
#pragma once

#include "kernels/data/access.h"

namespace sateen {

SATEEN_FN void begin_solving(const View& view, Pass /*pass*/, int world) {
  Clock& clock = view.clocks[world];
  if (clock.phase != Phase::kDone) clock.phase = Phase::kSolving;
  clock.rewinds = 0;
}

// Runs once for the worlds whose anchors arrived at once, and again after the rounds of the others.
SATEEN_FN void tick_clocks(const View& view, Pass /*pass*/, int world) {
  Clock& clock = view.clocks[world];
  if (is_opening(clock)) {
    clock.phase = Phase::kOpened;
  } else if (is_closing(clock)) {
    clock.phase = ++clock.substep < clock.substeps ? Phase::kOpening : Phase::kDone;
  }
}

// A list that does not fit is left empty, and the host repeats the frame with more room.
SATEEN_FN void admit(int total, int capacity, int& count, int& needed) {
  const bool fits = total >= 0 && total <= capacity;
  count = fits ? total : 0;
  if (!fits && needed == 0) needed = total;
}

SATEEN_FN void admit_rows(const RowView& rows, int total, int& needed) {
  admit(total, rows.capacity, *rows.count, needed);
}

template <class Item>
SATEEN_FN void admit_runs(const ClusterList<Item>& list, int clusters, int& needed) {
  admit(list.first[clusters], list.capacity, *list.count, needed);
}

SATEEN_FN void admit_list(const View& view, Pass pass, int /*item*/) {
  const ContactView& contact = view.contact;
  const SelfContactView& self = view.self;
  int& needed = view.status->needed[pass.list];
  switch (pass.list) {
    case kPairList:
      admit(contact.first_pair[contact.face_count], contact.pair_capacity, *contact.pair_count, needed);
      break;
    case kContactList:
      admit_rows(view.rows[kContactRows], contact.first_contact[contact.face_count], needed);
      break;
    case kParticleList:
      admit_rows(view.rows[kParticleRows], view.particles.first_pair[view.vertices.count], needed);
      break;
    case kClusterPairList:
      admit_runs(self.next_cluster_pairs, self.cluster_count, needed);
      break;
    case kSelfPairList:
      admit_runs(self.pairs, self.cluster_count, needed);
      break;
    default:
      admit_rows(view.rows[kSelfContactRows], self.first_contact[view.vertices.count], needed);
  }
}

}  // namespace sateen

// Puts the contacts of saved states in the place of their worlds' own. The other worlds' move up or down.
#pragma once

#include "kernels/collision/collider/contacts.h"
#include "kernels/collision/self/contacts.h"

namespace sateen {

template <class Item>
struct HandedRun {
  const Item* items;
  int count;
};

template <class Item>
SATEEN_FN HandedRun<Item> run_from(const SavedRuns<Item>& saved, int owner) {
  if (saved.first == nullptr) return {nullptr, 0};
  const Range run = run_of(saved.first, owner - saved.first_owner, 1);
  return {saved.items + (run.first - saved.first[0]), run.count};
}

SATEEN_FN HandedRun<Contact> handed_contacts(const View& view, int face) {
  const Handover& handover = view.edits.handovers[view.contact.faces[face].world];
  if (handover.is_due != 0) return run_from(handover.contacts, face);
  const Range run = last_run_of(view, face);
  return {view.contact.last_contacts + run.first, run.count};
}

SATEEN_FN HandedRun<SelfContactRow> handed_self_contacts(const View& view, int vertex) {
  const Handover& handover = view.edits.handovers[world_of_vertex(view, vertex)];
  if (handover.is_due != 0) return run_from(handover.self_contacts, vertex);
  const Range run = last_self_run(view, vertex);
  return {view.self.last_contacts + run.first, run.count};
}

SATEEN_FN void count_handed_contacts(const View& view, Pass pass, int owner) {
  view.counts[owner] =
      pass.list == kContactList ? handed_contacts(view, owner).count : handed_self_contacts(view, owner).count;
}

SATEEN_FN void fill_handed_contacts(const View& view, Pass pass, int owner) {
  if (pass.list == kContactList) {
    const auto [items, count] = handed_contacts(view, owner);
    Contact* own = view.contact.contacts + view.contact.first_contact[owner];
    for (int i = 0; i < count; ++i) {
      own[i] = items[i];
      own[i].world = view.contact.faces[owner].world;
    }
    return;
  }
  const int world = world_of_vertex(view, owner);
  const auto [items, count] = handed_self_contacts(view, owner);
  SelfContactRow* own = view.self.contacts + view.self.first_contact[owner];
  for (int i = 0; i < count; ++i) {
    own[i] = items[i];
    own[i].world = world;
    for (int& other : own[i].others) other += view.edits.handovers[world].shift;
  }
}

}  // namespace sateen

#pragma once

// Names the fields of a record that checkpoints store. They are stored under these names, which so never change.
#define SATEEN_FIELDS(...)                \
  template <class Visit>                  \
  void visit_fields(const Visit& visit) { \
    visit(#__VA_ARGS__, __VA_ARGS__);     \
  }

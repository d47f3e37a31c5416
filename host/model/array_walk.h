// Walks the declarations of kernels/data/declaration.h, in a view and in any arrays on the host beside it.
#pragma once

#include <array>
#include <utility>

#include "host/model/model.h"

namespace sateen {

struct ArrayInfo : Declaration {
  const char* feature;
  int index;  // of its level, or its term's kind of row
};

// So that a walk is compiled only for the arrays that it is about.
template <Role kRole>
struct ArrayOf : ArrayInfo {};

template <class T>
concept TakesMaterial = requires(T record) { take_material(record, record); };

namespace walk {

template <class Group, int kLine>
concept Declares = requires { Group::is_declared(Line<kLine>{}); };

template <class Group>
inline constexpr auto kLines = []<int... kLine>(std::integer_sequence<int, kLine...>) {
  std::array<int, (static_cast<int>(Declares<Group, kLine>) + ...)> lines{};
  std::size_t found = 0;
  for (const int line : {(Declares<Group, kLine> ? kLine : 0)...}) {
    if (line > 0) lines[found++] = line;
  }
  return lines;
}(std::make_integer_sequence<int, kMostLines>{});

template <class OnArray, class OnValue>
struct Visitor {
  const OnArray& on_array;
  const OnValue& on_value;
  const char* feature = "";
  int index = 0;
  bool is_present = true;

  template <Role kRole>
  void array(Declaration declaration, auto&... arrays) const {
    declaration.is_needed &= is_present || declaration.role == Role::kModel;
    on_array(ArrayOf<kRole>{{declaration, feature, index}}, arrays...);
  }
  void value(auto& own, auto&&... hosts) const { on_value(own, hosts...); }
  template <class T>
  void alias(T*& own, const void* memory) const {
    own = static_cast<T*>(const_cast<void*>(memory));
  }
  template <class T>
  void alias(T* const& /*own*/, const void* /*memory*/) const {}

  template <class Own>
  void enter(const char* name, int place, const View& view, Own& own, auto&... hosts) const {
    Visitor inner{on_array, on_value, name, place};
    if constexpr (requires { Own::is_present(view, own); }) inner.is_present = Own::is_present(view, own);
    using Group = std::remove_const_t<Own>;
    [&]<std::size_t... k>(std::index_sequence<k...>) {
      (Group::visit_line(Line<kLines<Group>[k]> {}, inner, view, own, hosts...), ...);
    }(std::make_index_sequence<kLines<Group>.size()>{});
  }

  void all(auto& view, auto&... hosts) const {
    enter("", 0, view, view, hosts...);
#define SATEEN_ENTER(Type, name, ...) enter(#name, 0, view, view.name, hosts.name...);
#define SATEEN_ENTER_WITH_ROWS(Type, name, ...) enter(#name, k##Type##Rows, view, view.name, hosts.name...);
    SATEEN_FEATURES(SATEEN_ENTER)
    SATEEN_TERMS(SATEEN_ENTER, SATEEN_ENTER_WITH_ROWS)
#undef SATEEN_ENTER
#undef SATEEN_ENTER_WITH_ROWS
    for (int k = 0; k < kMaxLevels; ++k) enter("levels", k, view, view.levels[k], hosts.levels[k]...);
    for (int k = 0; k < kRowKindCount; ++k) enter("rows", k, view, view.rows[k], hosts.rows[k]...);
  }
};

inline constexpr auto kIgnore = [](const auto&...) {};

}  // namespace walk

// Calls visit(info, pointer, vector...), always in the same order. In a view that may change, aliases follow.
template <class Visit>
void for_each_array(const Visit& visit, auto& view, auto&... hosts) {
  walk::Visitor<Visit, decltype(walk::kIgnore)>{visit, walk::kIgnore}.all(view, hosts...);
}

// The same for those that are saved alone.
void for_each_saved(const auto& visit, auto& view, auto&... hosts) {
  for_each_array(
      [&]<Role kRole>(const ArrayOf<kRole>& array, auto&... arrays) {
        if constexpr (kRole == Role::kState || kRole == Role::kInput) visit(array, arrays...);
      },
      view, hosts...);
}

// Calls visit(the view's, each model's) for each count and flag.
template <class Visit>
void for_each_value(const Visit& visit, View& view, auto&... models) {
  walk::Visitor<decltype(walk::kIgnore), Visit>{walk::kIgnore, visit}.all(view, models...);
}

// The world's part of an array that has a domain.
Range range_of(const ArrayInfo& array, const Site& site);
// The length of all of it.
int length_of(const ArrayInfo& array, const View& view);

}  // namespace sateen

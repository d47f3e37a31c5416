// How a feature declares its arrays: once each, as a member of a struct that is a template on where they lie.
// Allocation, upload, rollback, reset, saving, checkpoints, the transplant after a tear and changes of material all
// walk these.
//
// In a size or a condition, `own` is the struct on the device and `view` the whole View.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sateen {

enum class Role : std::uint8_t {
  kModel,     // as the host built it
  kMaterial,  // the same, and written again when a fabric changes
  kState,     // what one frame hands to the next
  kInput,     // state that only a program writes; it is null until one does
  kRollback,  // state that is not a fixed range of each world, and so is not saved by itself
  kCache,     // zero when a frame starts afresh; one with a domain, also when its world's state is written
  kScratch,
};

// What an array has an item for. A kRow is one of the declaring term's own, and a kPatch one of its level.
enum class Domain : std::uint8_t {
  kNone,
  kWorld,
  kVertex,
  kPiece,
  kVicinity,
  kTriangle,
  kRow,
  kTetrahedron,
  kSphere,
  kManifold,
  kPatch,
  kCluster,
  kCollider
};

struct Declaration {
  const char* name;
  Role role;
  Domain domain;
  bool is_needed;
  std::int64_t size;  // without a domain, unless it is the model's
};

// Lists of items by key, in rising order: key k has items[first[k]] up to items[first[k + 1]].
struct Groups {
  int* first;
  int* items;
};

// For kernels, arrays are pointers into the executor's memory. For the host's model they are vectors.
struct OnDevice {
  template <class T>
  using Array = T*;
  using Lists = Groups;
};

// A declaration's line tells it from the others in its struct.
inline constexpr int kMostLines = 256;
template <int kLine>
struct Line {
  static_assert(kLine < kMostLines, "declare arrays nearer to the top of their file");
};

}  // namespace sateen

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, and names being declared
#define SATEEN_DECLARED(...)                                                                                    \
  static void is_declared(Line<__LINE__>);                                                                      \
  static void visit_line(Line<__LINE__>, [[maybe_unused]] const auto& visit, [[maybe_unused]] const auto& view, \
                         [[maybe_unused]] auto& own, [[maybe_unused]] auto&... hosts) {                         \
    __VA_ARGS__;                                                                                                \
  }
#define SATEEN_VISIT(name, role, domain, size, ...)                                                                 \
  visit.template array<Role::role>(Declaration{#name, Role::role, Domain::domain, true __VA_OPT__(&&(__VA_ARGS__)), \
                                               static_cast<std::int64_t>(size)},                                    \
                                   own.name, hosts.name...)
#define SATEEN_ARRAY(Type, name, ...)              \
  SATEEN_DECLARED(SATEEN_VISIT(name, __VA_ARGS__)) \
  typename Store::template Array<Type> name {}

// Each may end with the condition on which the array is there. Any array starts with what the model has for it.
#define SATEEN_MODEL(Type, name, ...) SATEEN_ARRAY(const Type, name, kModel, kNone, 0, __VA_ARGS__)
// For one that some worlds have no part of.
#define SATEEN_MODEL_BY(Type, name, domain) SATEEN_ARRAY(const Type, name, kModel, domain, 0)
#define SATEEN_MATERIAL(Type, name, domain, ...) SATEEN_ARRAY(const Type, name, kMaterial, domain, 0, __VA_ARGS__)
#define SATEEN_STATE(Type, name, domain, ...) SATEEN_ARRAY(Type, name, kState, domain, 0, __VA_ARGS__)
#define SATEEN_INPUT(Type, name, domain) SATEEN_ARRAY(Type, name, kInput, domain, 0, false)
#define SATEEN_ROLLBACK(Type, name, size, ...) SATEEN_ARRAY(Type, name, kRollback, kNone, size, __VA_ARGS__)
#define SATEEN_CACHE(Type, name, domain, ...) SATEEN_ARRAY(Type, name, kCache, domain, 0, __VA_ARGS__)
#define SATEEN_COMMON_CACHE(Type, name, size) SATEEN_ARRAY(Type, name, kCache, kNone, size)
#define SATEEN_SCRATCH(Type, name, size, ...) SATEEN_ARRAY(Type, name, kScratch, kNone, size, __VA_ARGS__)

#define SATEEN_GROUPS(name, role, key_count, item_count, ...)                          \
  SATEEN_DECLARED(SATEEN_VISIT(name.first, role, kNone, (key_count) + 1, __VA_ARGS__); \
                  SATEEN_VISIT(name.items, role, kNone, item_count, __VA_ARGS__))      \
  typename Store::Lists name {}
#define SATEEN_MODEL_GROUPS(name, ...) SATEEN_GROUPS(name, kModel, 0, 0, __VA_ARGS__)
#define SATEEN_SCRATCH_GROUPS(name, key_count, item_count) SATEEN_GROUPS(name, kScratch, key_count, item_count)

// Another name for memory that is declared above it.
#define SATEEN_ALIAS(Type, name, memory)         \
  SATEEN_DECLARED(visit.alias(own.name, memory)) \
  Type* name {}
// A number that the model has too, and the length of one of the model's arrays.
#define SATEEN_VALUE(Type, name)                        \
  SATEEN_DECLARED(visit.value(own.name, hosts.name...)) \
  Type name {}
#define SATEEN_COUNT(name, array)                                                 \
  SATEEN_DECLARED(visit.value(own.name, static_cast<int>(hosts.array.size())...)) \
  int name {}
// Otherwise the struct has no arrays but the model's.
#define SATEEN_ONLY_IF(condition) \
  static bool is_present([[maybe_unused]] const auto& view, [[maybe_unused]] const auto& own) { return condition; }
// NOLINTEND(bugprone-macro-parentheses)

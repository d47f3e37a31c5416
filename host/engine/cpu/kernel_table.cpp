// Compiled once per instruction set, with SATEEN_TABLE naming the result. It holds nothing but the kernels, so no code
// for a wide set can be shared with the rest of the program.
#include "host/engine/cpu/kernel_table.h"

#ifdef SATEEN_SIMD
#include "kernels/math/lanes.h"
#endif
#include "kernels/all.h"

namespace sateen {
namespace {

#ifdef SATEEN_SIMD
using Real = Lanes;
#else
using Real = float;
#endif

// Flattened, so that no lambda of a kernel is left for the linker to share with another instruction set.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a template's name
#define SATEEN_WIDE_LOOP(name, ...)                                                                       \
  __attribute__((flatten)) void name##_loop(const View& __restrict view, Pass pass, int begin, int end) { \
    for (int item = begin; item < end; item += Lane<Real>::kWidth) name<Real>(view, pass, item);          \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define SATEEN_NARROW_LOOP(name, ...)                                                                     \
  __attribute__((flatten)) void name##_loop(const View& __restrict view, Pass pass, int begin, int end) { \
    for (int item = begin; item < end; ++item) name(view, pass, item);                                    \
  }
#define SATEEN_TEAM_LOOP(name, ...)                                                                       \
  __attribute__((flatten)) void name##_loop(const View& __restrict view, Pass pass, int begin, int end) { \
    for (int item = begin; item < end; ++item) name(view, pass, item, Solo<Real>{});                      \
  }
SATEEN_KERNELS(SATEEN_WIDE_LOOP, SATEEN_NARROW_LOOP, SATEEN_TEAM_LOOP)

}  // namespace

#define SATEEN_ENTRY(name, ...) name##_loop,
const KernelTable SATEEN_TABLE = {{SATEEN_KERNELS(SATEEN_ENTRY, SATEEN_ENTRY, SATEEN_ENTRY)}};

}  // namespace sateen

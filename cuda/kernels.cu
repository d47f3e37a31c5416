#include "cuda/kernels.h"

#include <cstddef>

#include "cuda/parallel_for.cuh"
#include "kernels/all.h"

#ifdef __CUDACC__
#include "cuda/warp.cuh"
#endif

namespace sateen::inline SATEEN_CUDA_NAMESPACE {

static_assert(sizeof(View) + sizeof(Pass) + sizeof(Extent) <= 4096, "older drivers take 4 KiB of kernel arguments");

// A warp's reads of per-item arrays are coalesced: it takes whole blocks, each of which fills whole 32-byte sectors,
// and a record is one 128-bit load.
static_assert(32 % kBlock == 0 || kBlock % 32 == 0);
static_assert(kBlock * sizeof(int) % 32 == 0 && kBlockThreads % kBlock == 0);
static_assert(alignof(Float4) == 16);
static_assert(alignof(Int4) == 16);

namespace {

#ifdef __CUDACC__
// A template, so that each kernel has shared memory of its own.
template <Kernel>
__device__ __forceinline__ Warp join_team() {
  __shared__ Warp::Board boards[kBlockThreads / kWarpThreads];
  return Warp(boards[threadIdx.x / kWarpThreads]);
}
#else
// Under the checking runtime.
template <Kernel>
Solo<float> join_team() {
  take_warp();
  return {};
}
#endif

}  // namespace

// Each kernel is a function of its own name, since Nsight's filter drops template arguments. __grid_constant__ lets
// the stages take the view by reference without a copy per thread; it follows the type for the checking runtime's sake.
namespace entry {

#define SATEEN_ENTRY(name, ...)                                                                  \
  __global__ void name(const View __grid_constant__ view, Pass pass, Extent extent) {            \
    const unsigned item = thread_item();                                                         \
    if (item < items_in(extent)) __VA_ARGS__(view, pass, extent.first + static_cast<int>(item)); \
  }
#define SATEEN_WIDE_ENTRY(name, ...) SATEEN_ENTRY(name, ::sateen::name<float>)
#define SATEEN_NARROW_ENTRY(name, ...) SATEEN_ENTRY(name, ::sateen::name)

#define SATEEN_TEAM_ENTRY(name, ...)                                                                      \
  __global__ void name(const View __grid_constant__ view, Pass pass, Extent extent) {                     \
    const auto team = join_team<Kernel::name>();                                                          \
    const unsigned item = warp_item();                                                                    \
    if (item < items_in(extent)) ::sateen::name(view, pass, extent.first + static_cast<int>(item), team); \
  }

// NOLINTNEXTLINE(misc-use-internal-linkage): keeps profiles legible
SATEEN_KERNELS(SATEEN_WIDE_ENTRY, SATEEN_NARROW_ENTRY, SATEEN_TEAM_ENTRY)

}  // namespace entry

namespace {

struct NamedEntry {
  const char* name;
  decltype(&entry::tick_clocks) function;  // all have one type
  std::int64_t threads_per_item;
};

#define SATEEN_BY_THREAD(name, ...) {#name, entry::name, 1},
#define SATEEN_BY_WARP(name, ...) {#name, entry::name, kWarpThreads},
const NamedEntry kEntries[] = {SATEEN_KERNELS(SATEEN_BY_THREAD, SATEEN_BY_THREAD, SATEEN_BY_WARP)};

}  // namespace

cudaError_t load_kernels() {
  for (const NamedEntry& named : kEntries) {
    cudaFuncAttributes attributes{};
    const cudaError_t status = cudaFuncGetAttributes(&attributes, named.function);
    if (status != cudaSuccess) return status;
  }
  return cudaSuccess;
}

void launch_kernel(Kernel kernel, const View& view, Pass pass, Extent extent, cudaStream_t stream) {
  const NamedEntry& named = kEntries[static_cast<std::size_t>(kernel)];
  parallel_for(named.name, named.function, extent.capacity * named.threads_per_item, stream, view, pass, extent);
}

}  // namespace sateen::inline SATEEN_CUDA_NAMESPACE

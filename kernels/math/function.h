#pragma once

// Kernel code is always inlined: it is compiled once per instruction set, and a function left out of line could be
// merged by the linker with its twin for a wider set.
#ifdef __CUDACC__
#define SATEEN_FN __host__ __device__ __forceinline__
#define SATEEN_NO_UNROLL
#ifdef __CUDA_ARCH__
#define SATEEN_UNROLL _Pragma("unroll")
#else
#define SATEEN_UNROLL
#endif
#else
#define SATEEN_FN __attribute__((always_inline)) inline
#define SATEEN_UNROLL _Pragma("GCC unroll 8")
#define SATEEN_NO_UNROLL _Pragma("GCC unroll 1")
#endif

# The kernels are compiled once per instruction set, and the executor picks one at run time.
set(tables "")
function(sateen_kernel_table name table)
  add_library(sateen_kernels_${name} OBJECT kernel_table.cpp)
  target_link_libraries(sateen_kernels_${name} PRIVATE sateen_options)
  target_compile_definitions(sateen_kernels_${name} PRIVATE SATEEN_TABLE=${table})
  target_compile_options(sateen_kernels_${name} PRIVATE -fno-trapping-math ${ARGN})
  # Unrolling the loops over lanes takes some 5% off a frame.
  target_compile_options(sateen_kernels_${name} PRIVATE $<$<CONFIG:Release>:-O3>)
  set(tables ${tables} $<TARGET_OBJECTS:sateen_kernels_${name}> PARENT_SCOPE)
endfunction()

# An instrumented table takes minutes to compile, so the sanitizers get only the one that every x86-64 processor runs.
if(CMAKE_BUILD_TYPE STREQUAL Sanitize AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  sateen_kernel_table(sse2 kSse2Kernels -DSATEEN_SIMD)
  target_compile_definitions(sateen_options INTERFACE SATEEN_SSE2_ONLY)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  sateen_kernel_table(scalar kScalarKernels -fno-tree-vectorize)
  sateen_kernel_table(sse2 kSse2Kernels -DSATEEN_SIMD)
  sateen_kernel_table(avx2 kAvx2Kernels -DSATEEN_SIMD -mavx2)
  sateen_kernel_table(avx512 kAvx512Kernels -DSATEEN_SIMD -mavx512f -mavx512vl -mavx512dq)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  sateen_kernel_table(scalar kScalarKernels -fno-tree-vectorize)
  sateen_kernel_table(neon kNeonKernels -DSATEEN_SIMD)
else()
  sateen_kernel_table(scalar kScalarKernels -fno-tree-vectorize)
endif()

set(SATEEN_KERNEL_TABLES ${tables} PARENT_SCOPE)

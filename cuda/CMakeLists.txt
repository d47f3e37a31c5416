set(sources
  allocation.cpp arena.cpp discovery.cpp executor.cpp kernels.cu primitives.cu profile.cpp recordings.cu
  status.cpp transfers.cpp)
# The tests build the same files against their checking runtime.
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set_property(GLOBAL PROPERTY SATEEN_CUDA_SOURCES ${sources})

if(NOT SATEEN_CUDA)
  sateen_library(sateen_cuda SOURCES without_cuda.cpp)
  return()
endif()

sateen_library(sateen_cuda SOURCES ${sources} foreign.cpp)
# The static runtime looks for the driver at its first call, so the program starts on a machine that has none.
target_link_libraries(sateen_cuda PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
# Denormals are flushed and division and square root are IEEE, as on the CPU executor.
target_compile_options(sateen_cuda PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo;--ftz=true;--prec-div=true;--prec-sqrt=true>")

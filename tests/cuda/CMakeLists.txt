# The headers of Thrust and CUB that cuda/ includes, each leading to the stand-in for it.
set(stand_ins ${CMAKE_CURRENT_BINARY_DIR}/include)
foreach(header device_malloc_allocator.h device_vector.h system_error.h)
  file(CONFIGURE OUTPUT ${stand_ins}/thrust/${header} CONTENT "#include \"tests/cuda/runtime/containers.h\"\n")
endforeach()
file(CONFIGURE OUTPUT ${stand_ins}/cub/device/device_scan.cuh CONTENT "#include \"tests/cuda/runtime/primitives.h\"\n")

get_property(executor GLOBAL PROPERTY SATEEN_CUDA_SOURCES)
set(runtime arena devices errors events graphs grid launch memory primitives streams)
list(TRANSFORM runtime REPLACE ".+" "runtime/\\0.cpp")

# The CUDA executor, built by the C++ compiler against the checking runtime. Users include checked_executor.h.
sateen_library(sateen_checked_cuda SOURCES checked_executor.cpp ${runtime} ${executor} LINK Threads::Threads)
set_source_files_properties(${executor} PROPERTIES LANGUAGE CXX)
target_include_directories(sateen_checked_cuda PRIVATE runtime/include ${stand_ins})
target_compile_definitions(sateen_checked_cuda PRIVATE SATEEN_CUDA_NAMESPACE=checked)

# It holds both runtimes, so the contract is checked on each.
sateen_test(sateen_cuda_tests SOURCES contract_test.cpp difference_test.cpp machines_test.cpp runtime_test.cpp
  LINK sateen_checked_cuda sateen_cuda)
target_include_directories(sateen_cuda_tests PRIVATE runtime/include)

sateen_test(traffic_test SOURCES learning_test.cpp traffic_test.cpp LINK sateen_test_support sateen_checked_cuda)

# sateen_ptx(NAME file...): nvcc's PTX for sm_90, with the options of the code that ships.
function(sateen_ptx name)
  add_library(${name} OBJECT ${ARGN})
  set_target_properties(${name} PROPERTIES CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES 90-virtual)
  target_link_libraries(${name} PRIVATE sateen_options)
  target_compile_options(${name} PRIVATE $<TARGET_PROPERTY:sateen_cuda,COMPILE_OPTIONS>)
endfunction()

sateen_library(sateen_interpreter
  SOURCES arithmetic.cpp exchanges.cpp instructions.cpp interpreter.cpp memory.cpp program.cpp races.cpp shipped_code.cpp warp.cpp
  LINK sateen_checked_cuda ${CMAKE_DL_LIBS})
# A launch is matched to its PTX by the kernel's symbol.
target_link_options(sateen_interpreter INTERFACE -rdynamic)
sateen_test(ptx_test SOURCES budgets_test.cpp interpreter_test.cpp shipped_code_test.cpp
  LINK sateen_interpreter sateen_kernel_samples sateen_results sateen_test_support)

if(SATEEN_CUDA)
  sateen_ptx(sateen_shipped_ptx ${PROJECT_SOURCE_DIR}/cuda/kernels.cu ${PROJECT_SOURCE_DIR}/cuda/primitives.cu)
  sateen_ptx(sateen_sample_ptx samples.cu)
  add_dependencies(sateen_interpreter sateen_shipped_ptx sateen_sample_ptx)
  set(shipped $<TARGET_OBJECTS:sateen_shipped_ptx>)
  set(shipped_as_strings "\"$<JOIN:${shipped},\"$<COMMA>\">\"")
  set(samples $<TARGET_OBJECTS:sateen_sample_ptx>)
endif()
target_compile_definitions(sateen_interpreter PRIVATE SATEEN_PTX_FILES=${shipped_as_strings})
target_compile_definitions(ptx_test PRIVATE SATEEN_PTX_SAMPLES="${samples}")

# It skips in a build without nvcc.
add_test(NAME HotKernels.HaveNoSpillsOrLocalMemory
  COMMAND python3 ${PROJECT_SOURCE_DIR}/.ci/kernel_memory.py --ptxas ${CUDAToolkit_BIN_DIR}/ptxas ${shipped} COMMAND_EXPAND_LISTS)
set_tests_properties(HotKernels.HaveNoSpillsOrLocalMemory PROPERTIES SKIP_RETURN_CODE 77 LABELS system)

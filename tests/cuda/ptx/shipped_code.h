#pragma once

#include "tests/cuda/ptx/interpreter.h"

namespace ptx {

// While it lasts, the checking runtime runs nvcc's sm_90 code for each of Sateen's kernels, and not the C++ compiler's.
// A fault aborts, as the runtime's own do. It must outlive the executors that use it.
class ShippedCode : public Interpreter {
 public:
  ShippedCode();
  ShippedCode(const ShippedCode&) = delete;
  ShippedCode& operator=(const ShippedCode&) = delete;
  ~ShippedCode();

  // False in a build without nvcc.
  static bool is_built();
};

}  // namespace ptx

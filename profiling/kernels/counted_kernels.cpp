#include "profiling/kernels/counted_kernels.h"

// The assembler takes each arithmetic instruction that the compiler emits for a macro, which counts it and leaves
// every register and flag alone. The prefix does nothing but keep the macro from calling itself.
asm(R"(
  .lcomm sateen_spare, 8
  .irp name, addss, subss, mulss, divss, sqrtss, addsd, subsd, mulsd, divsd, sqrtsd
    .macro \name operands:vararg
      movq %r11, sateen_spare(%rip)
      movq sateen_flops(%rip), %r11
      leaq 1(%r11), %r11
      movq %r11, sateen_flops(%rip)
      movq sateen_spare(%rip), %r11
      {disp32} \name \operands
    .endm
  .endr
)");

std::uint64_t sateen_flops = 0;

#define SATEEN_TABLE kCountedKernels
#include "host/engine/cpu/kernel_table.cpp"  // NOLINT(bugprone-suspicious-include): it is written to be built many ways

void sateen::counted_axpy(float a, const float* x, float* y, int count) {
  for (int i = 0; i < count; ++i) y[i] += a * x[i];
}

// The best that one core of this machine can do.
#pragma once

#include <map>

namespace sateen::kernel_bench {

struct Peaks {
  double flops = 0;                    // a second: float32 multiplications and additions, none of them fused
  std::map<double, double> bandwidth;  // bytes a second, by the bytes that are gone through again and again

  // Of the largest size that is no larger, so it errs on the fast side.
  [[nodiscard]] double bandwidth_for(double bytes) const;
};

// With the widest instruction set that the kernels use. It takes about a second.
Peaks measure_peaks();

}  // namespace sateen::kernel_bench

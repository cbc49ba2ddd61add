// All that the Fourier transforms compile for each instruction set.
#pragma once

#include "fieldfare/kernels/fft/cpu_kernels.hpp"
#include "fieldfare/kernels/fft/fourier_passes.hpp"

namespace fieldfare::kernels::fft {

template <InstructionSet kSet, class Real>
struct CpuStepKernel {
  using V [[gnu::vector_size(vector_bytes(kSet))]] = Real;

  FF_HD static void run(const Step<Real>& step, bool back, std::byte* line) {
    run_step<PlainEnds::Middle>(step, back, reinterpret_cast<Point<V>*>(line), {});
  }
};

template <InstructionSet kSet, class Real>
void run_cpu_step(const Step<Real>& step, bool back, std::byte* line) {
  CpuLauncher<kSet>::template run<CpuStepKernel<kSet, Real>>(step, back, line);
}

}  // namespace fieldfare::kernels::fft

/// Use within the namespace.
#define FF_CPU_FOURIER(set, Real)                                       \
  template void run_cpu_step<set>(const Step<Real>&, bool, std::byte*); \
  FF_CPU_PASS(set, ComplexPass<Real, Course::forward>);                 \
  FF_CPU_PASS(set, ComplexPass<Real, Course::backward>);                \
  FF_CPU_PASS(set, RealPass<Real, Course::forward>);                    \
  FF_CPU_PASS(set, RealPass<Real, Course::backward>)

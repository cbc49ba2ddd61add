#include "fieldfare/kernels/poisson/cpu_poisson.hpp"

#ifdef __x86_64__
namespace fieldfare::kernels::fft {

FF_CPU_POISSON(InstructionSet::avx512, float);
FF_CPU_POISSON(InstructionSet::avx512, double);

}  // namespace fieldfare::kernels::fft
#endif

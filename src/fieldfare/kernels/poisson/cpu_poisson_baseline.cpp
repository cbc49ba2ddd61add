#include "fieldfare/kernels/poisson/cpu_poisson.hpp"

namespace fieldfare::kernels::fft {

FF_CPU_POISSON(InstructionSet::baseline, float);
FF_CPU_POISSON(InstructionSet::baseline, double);

}  // namespace fieldfare::kernels::fft

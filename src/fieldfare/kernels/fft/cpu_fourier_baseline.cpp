#include "fieldfare/kernels/fft/cpu_fourier.hpp"

namespace fieldfare::kernels::fft {

FF_CPU_FOURIER(InstructionSet::baseline, float);
FF_CPU_FOURIER(InstructionSet::baseline, double);

}  // namespace fieldfare::kernels::fft

#include "fieldfare/kernels/fft/cpu_fourier.hpp"

#ifdef __x86_64__
namespace fieldfare::kernels::fft {

FF_CPU_FOURIER(InstructionSet::avx2, float);
FF_CPU_FOURIER(InstructionSet::avx2, double);

}  // namespace fieldfare::kernels::fft
#endif

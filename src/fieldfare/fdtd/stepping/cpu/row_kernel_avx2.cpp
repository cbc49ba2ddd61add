#include "fieldfare/fdtd/stepping/cpu/rows.hpp"

#ifdef __x86_64__
namespace fieldfare::fdtd::cpu {

template RowKernel<float> row_kernel<InstructionSet::avx2, float>(bool, bool, bool);
template RowKernel<double> row_kernel<InstructionSet::avx2, double>(bool, bool, bool);

}  // namespace fieldfare::fdtd::cpu
#endif

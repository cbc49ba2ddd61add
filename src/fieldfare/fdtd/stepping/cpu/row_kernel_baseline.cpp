#include "fieldfare/fdtd/stepping/cpu/rows.hpp"

namespace fieldfare::fdtd::cpu {

template RowKernel<float> row_kernel<InstructionSet::baseline, float>(bool, bool, bool);
template RowKernel<double> row_kernel<InstructionSet::baseline, double>(bool, bool, bool);

}  // namespace fieldfare::fdtd::cpu

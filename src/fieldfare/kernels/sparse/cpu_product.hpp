#pragma once

#include "fieldfare/device/instruction_set.hpp"
#include "fieldfare/kernels/sparse/layout.hpp"

namespace fieldfare::kernels::sparse {

/// AVX-512 runs the code of AVX2, which already waits for memory.
template <class T>
void multiply_on_cpu(Stream& stream, InstructionSet set, const SlicedMatrix<T>& matrix, const Operands<T>& operands);

}  // namespace fieldfare::kernels::sparse

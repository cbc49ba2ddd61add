#pragma once

#include "fieldfare/kernels/sparse/csr.hpp"
#include "fieldfare/kernels/sparse/layout.hpp"

namespace fieldfare::kernels::sparse {

enum class Processor { cpu, gpu };

/// Either layout can be built on either device. `scale` is used where T and From differ.
/// If the matrix's columns are handed over, they are released before the values take their memory.
template <class T, class From>
SlicedMatrix<T> build_slices(Stream& stream, Processor processor, CsrView<const From> matrix, double scale = 1,
                             Buffer<int> columns = {});

}  // namespace fieldfare::kernels::sparse

// y = A x by cuSPARSE. Only in a build with CUDA. The work borrows the arrays.
#pragma once

#include <functional>

#include "sparse/padded.hpp"

namespace fieldfare::bench {

/// With 32-bit row starts, which are its faster kind.
template <class T>
std::function<void()> cusparse_csr(Stream& stream, kernels::CsrView<const T> matrix, const int* starts, const T* x,
                                   T* y);

/// The result is left in the sorted order.
template <class T>
std::function<void()> cusparse_sliced_ell(Stream& stream, const PaddedProduct<T>& product, Index entries, Index stored);

}  // namespace fieldfare::bench

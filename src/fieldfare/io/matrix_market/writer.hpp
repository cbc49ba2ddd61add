// The text of Matrix Market files, for double or Complex. Numbers read back exactly.
#pragma once

#include <string>

#include "fieldfare/kernels/sparse/csr.hpp"

namespace fieldfare::io::matrix_market {

/// Of a row-major matrix.
template <class T>
std::string format_array(const std::vector<T>& values, Index rows, Index columns, int threads);

template <class T>
std::string format_coordinate(const kernels::HostCsr<T>& matrix, int threads);

}  // namespace fieldfare::io::matrix_market

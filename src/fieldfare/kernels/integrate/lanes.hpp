#pragma once

#include <type_traits>

#include "fieldfare/base/pack.hpp"

namespace fieldfare::kernels {

/// A pack for arithmetic. On a CPU it is the compiler's own vector of the same layout, since a contraction's long sums
/// over a Pack are compiled lane by lane.
#ifdef __CUDACC__
template <class Real>
using Lanes = Pack<Real>;
#else
template <class Real>
using Lanes [[gnu::vector_size(pack_bytes)]] = Real;
#endif

/// `V` is `Real` or its Lanes.
template <class Real, class V>
inline constexpr int lane_count = std::is_arithmetic_v<V> ? 1 : Pack<Real>::width;

}  // namespace fieldfare::kernels

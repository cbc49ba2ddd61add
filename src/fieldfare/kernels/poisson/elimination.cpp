#include "fieldfare/kernels/poisson/elimination.hpp"

#include <algorithm>

#include "fieldfare/device/instruction_set.hpp"

namespace fieldfare::kernels::poisson {
namespace {

/// Two cache lines of columns, in several vectors, so that their chains of divisions overlap.
template <class Real>
struct Bundle {
  using Part [[gnu::vector_size(vector_bytes(InstructionSet::baseline))]] = Real;
  static constexpr int count = 2 * cache_line / int{sizeof(Part)};
  Part parts[count];

  template <class PartAt>
  FF_HD static Bundle of(const PartAt& part_at) {
    Bundle result;
    FF_ALWAYS_UNROLL for (int i = 0; i < count; ++i) result.parts[i] = part_at(i);
    return result;
  }

#define FF_PARTWISE(op)                                                    \
  FF_HD friend Bundle operator op(const Bundle& a, const Bundle& b) {      \
    return of([&](int i) FF_INLINED { return a.parts[i] op b.parts[i]; }); \
  }                                                                        \
  FF_HD friend Bundle operator op(const Bundle& a, Real b) {               \
    return of([&](int i) FF_INLINED { return a.parts[i] op b; });          \
  }
  FF_PARTWISE(+)
  FF_PARTWISE(*)
#undef FF_PARTWISE

  FF_HD friend Bundle reciprocal(const Bundle& a) {
    return of([&](int i) FF_INLINED { return fieldfare::reciprocal(a.parts[i]); });
  }
  FF_HD friend Bundle reciprocal_or_zero(const Bundle& a) {
    return of([&](int i) FF_INLINED { return fieldfare::reciprocal_or_zero(a.parts[i]); });
  }
};

}  // namespace

template <class Real>
void eliminate_on_cpu(const Elimination<Real>& elimination, int threads) {
  using V = Bundle<Real>;
  constexpr Index lanes = sizeof(V) / sizeof(Real);
  const Index in_row = divide_up(elimination.row, lanes);
#pragma omp parallel num_threads(threads)
  {
    const FlushDenormals flush;  // The path to the last cell fades geometrically.
#pragma omp for
    for (Index item = 0; item < elimination.rows * in_row; ++item) {
      const Index first = item % in_row * lanes;
      elimination.template solve<V>(item / in_row, first, static_cast<int>(std::min(lanes, elimination.row - first)));
    }
  }
}

template void eliminate_on_cpu(const Elimination<float>&, int);
template void eliminate_on_cpu(const Elimination<double>&, int);

}  // namespace fieldfare::kernels::poisson

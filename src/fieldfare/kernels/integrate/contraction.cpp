#include "fieldfare/kernels/integrate/contraction.hpp"

#include <cmath>

#include "fieldfare/base/error.hpp"
#include "fieldfare/kernels/integrate/quadrature.hpp"

namespace fieldfare::kernels {
namespace {

/// Adds what one point gives to the reference terms of two nodes.
template <class Medium, int kDim>
void add_point_terms(const Sample<kDim>& a, const Sample<kDim>& b, double weight, double* term) {
  constexpr bool folded = std::is_same_v<Medium, Diffusion>;
  for (int m = 0; m < kDim; ++m) {
    for (int n = folded ? m : 0; n < kDim; ++n) {
      const double mirrored = folded && m != n ? a.gradient[n] * b.gradient[m] : 0;
      *term++ += weight * (a.gradient[m] * b.gradient[n] + mirrored);
    }
  }
  *term += weight * a.value * b.value;
}

}  // namespace

template <class Medium, int kDim>
std::vector<double> reference_terms(int order) {
  FF_ASSERT(order >= 1 && order <= highest_lagrange_order);
  constexpr Index terms = GeometryTensor<Medium, double, kDim>::terms;
  const Index nodes = lagrange_nodes<kDim>(order);
  const auto rule = quadrature<kDim>(2 * order);
  const auto basis = tabulate_basis(order, rule);
  std::vector<double> tensor(nodes * nodes * terms);
  for (Index point = 0; point < std::ssize(rule); ++point) {
    for (Index pair = 0; pair < nodes * nodes; ++pair) {
      add_point_terms<Medium>(basis[point * nodes + pair / nodes], basis[point * nodes + pair % nodes],
                              rule[point].weight, &tensor[pair * terms]);
    }
  }
  // Every mean is a whole number over 4 * 9!. Rounding to it makes the zeros and the symmetries exact.
  constexpr double denominator = 4 * 362'880;
  for (double& mean : tensor) mean = std::round(mean * denominator) / denominator;
  return tensor;
}

template std::vector<double> reference_terms<Diffusion, 2>(int);
template std::vector<double> reference_terms<Diffusion, 3>(int);
template std::vector<double> reference_terms<Elasticity, 2>(int);
template std::vector<double> reference_terms<Elasticity, 3>(int);

}  // namespace fieldfare::kernels

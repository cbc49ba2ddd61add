// The matrix sign function by Newton's iteration, Z <- (c Z + Z^-1 / c) / 2 from Z = A. The trace of sign(A) is the
// number of eigenvalues to the right of the imaginary axis, less the number to its left.
#include "fieldfare/kernels/inverse/inverse.hpp"

#include <cmath>
#include <cstdio>
#include <numeric>
#include <print>

using namespace fieldfare;

namespace {

constexpr Index order = 200;

double frobenius(const std::vector<double>& z) {
  return std::sqrt(std::inner_product(z.begin(), z.end(), z.begin(), 0.0));
}

/// The Helmholtz operator u'' + k^2 u on a line, with eigenvalues k^2 - 2 + 2 cos(pi j / (order + 1)).
std::vector<double> helmholtz(double k_squared) {
  std::vector<double> a(order * order);
  for (Index i = 0; i < order; ++i) {
    a[i * (order + 1)] = k_squared - 2;
    if (i > 0) a[i * (order + 1) - 1] = a[i * (order + 1) - order] = 1;
  }
  return a;
}

std::vector<double> sign(Stream& stream, std::vector<double> z) {
  Buffer<double> on_device(stream, order * order);
  const kernels::MatrixView<double> matrix(on_device.view(), order, order);
  for (int iteration = 0; iteration < 50; ++iteration) {
    on_device.upload(z);
    if (kernels::invert(stream, matrix, matrix).singular()) break;
    const std::vector<double> inverse = to_host(on_device);
    const double c = std::sqrt(frobenius(inverse) / frobenius(z));
    double change = 0;
    for (Index i = 0; i < order * order; ++i) {
      const double next = (c * z[i] + inverse[i] / c) / 2;
      change = std::max(change, std::abs(next - z[i]));
      z[i] = next;
    }
    if (change < 1e-8) return z;  // Convergence is quadratic, so the error is far smaller.
  }
  return {};
}

}  // namespace

int main() try {
  Stream stream(survey_gpus().count > 0 ? Device::gpu() : Device::cpu());
  const double k_squared = 0.7;
  const std::vector<double> s = sign(stream, helmholtz(k_squared));
  double trace = 0;
  for (Index i = 0; i < std::ssize(s); i += order + 1) trace += s[i];
  const double found = (order + trace) / 2;
  const double exact = std::floor((order + 1) * std::acos(1 - k_squared / 2) / std::acos(-1.0));
  std::println("On {}, the sign function counts {:.9f} modes below the frequency; there are {}.",
               stream.device().name(), found, exact);
  return std::abs(found - exact) < 1e-9 ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}

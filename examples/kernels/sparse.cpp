// The second difference of a sine is the same sine times -4 sin^2(k / 2). This shows that with a sparse product.
#include <cmath>
#include <cstdio>
#include <numbers>

#include "fieldfare/kernels/sparse/mcto.hpp"

int main() try {
  using namespace fieldfare;
  constexpr int order = 1000;
  constexpr double wavenumber = 7 * std::numbers::pi / (order + 1);
  kernels::HostCsr<double> csr{.shape = {order, order}};
  std::vector<double> sine;
  for (int row = 0; row < order; ++row) {
    for (int column = larger(row - 1, 0); column <= smaller(row + 1, order - 1); ++column) {
      csr.columns.push_back(column);
      csr.values.push_back(column == row ? -2 : 1);
    }
    csr.starts.push_back(std::ssize(csr.columns));
    sine.push_back(std::sin(wavenumber * (row + 1)));
  }

  Stream stream(survey_gpus().count > 0 ? Device::gpu() : Device::cpu());
  const kernels::Mcto<double> a(stream, kernels::upload(stream, csr));
  const Buffer<double> x(stream, sine);
  Buffer<double> y(stream, order, unset);
  const double eigenvalue = -4 * std::pow(std::sin(wavenumber / 2), 2);
  a.multiply(stream, x.view(), y.view(), 1, {.beta = -eigenvalue, .u = x.view()});

  double residual = 0;
  for (const double value : to_host(y)) residual = std::hypot(residual, value);
  std::printf("|A x - lambda x| = %.1e on %s\n", residual, stream.device().name().c_str());
  return residual < 1e-12 ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}

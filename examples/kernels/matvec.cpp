// The second difference of a sine is the same sine times -4 sin^2(k / 2). This shows that with a banded product.
#include "fieldfare/kernels/matvec/matvec.hpp"

#include <cmath>
#include <cstdio>
#include <numbers>

#include "fieldfare/device/buffer.hpp"

int main() try {
  using namespace fieldfare;
  constexpr Index order = 1000;
  constexpr double wavenumber = 7 * std::numbers::pi / (order + 1);
  std::vector<double> band, sine;
  for (Index j = 0; j < order; ++j) {
    band.insert(band.end(), {1, -2, 1});
    sine.push_back(std::sin(wavenumber * (j + 1)));
  }

  Stream stream(survey_gpus().count > 0 ? Device::gpu() : Device::cpu());
  const Buffer<double> a(stream, band), x(stream, sine);
  Buffer<double> y(stream, sine);
  const double eigenvalue = -4 * std::pow(std::sin(wavenumber / 2), 2);
  kernels::matvec_banded(stream, {.band = {a.view(), 3, order}, .rows = order, .above = 1}, x.view(), y.view(),
                         {.beta = -eigenvalue});

  double residual = 0;
  for (const double value : to_host(y)) residual = std::hypot(residual, value);
  std::printf("|A x - lambda x| = %.1e on %s\n", residual, stream.device().name().c_str());
  return residual < 1e-12 ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}

// Differentiates a periodic field along x by multiplying its spectrum with i k.
#include "fieldfare/kernels/fft/fft.hpp"

#include <print>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/device/buffer.hpp"

int main() {
  using namespace fieldfare;
  constexpr Index nx = 48, ny = 35, nz = 11;
  std::vector<double> field, slope;
  for (Index cell = 0; cell < nx * ny * nz; ++cell) {
    const double x = 2 * pi * (cell % nx) / nx, y = 2 * pi * (cell / nx % ny) / ny, z = 2 * pi * (cell / nx / ny) / nz;
    field.push_back(std::exp(std::sin(x + y - z)));
    slope.push_back(std::cos(x + y - z) * field.back());
  }

  Stream stream(survey_gpus().count > 0 ? Device::gpu() : Device::cpu());
  const kernels::RealFft<double> fft(stream, {nx, ny, nz});
  Buffer<double> values(stream, field);
  Buffer<Complex> spectrum(stream, fft.spectrum_size());
  fft.forward(stream, values.view(), spectrum.view());

  std::vector<Complex> modes = to_host(spectrum);
  for (Index i = 0; i < std::ssize(modes); ++i) modes[i] *= Complex(0, i % (nx / 2 + 1));
  spectrum.upload(modes);
  fft.inverse(stream, spectrum.view(), values.view());

  double error = 0;
  for (Index i = 0; const double found : to_host(values)) error += std::abs(found - slope[i++]) / (nx * ny * nz);
  std::println("The derivative's mean error is {:.1e} on {}.", error, stream.device().name());
  return error < 1e-13 ? 0 : 1;
}

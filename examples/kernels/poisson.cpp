// The potential of a charge wave between two grounded plates, with cells that are finest at the plates.
#include "fieldfare/kernels/poisson/poisson.hpp"

#include <print>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/device/buffer.hpp"

int main() {
  using namespace fieldfare;
  using kernels::Wall;
  constexpr Index n = 64;
  const auto face = [](Index k) { return (1 - std::cos(pi * k / n)) / 2; };
  std::vector<double> heights, exact, f;
  for (Index k = 0; k < n; ++k) {
    heights.push_back(face(k + 1) - face(k));
    for (Index cell = 0; cell < n * n; ++cell) {
      const double x = (cell % n + 0.5) / n, y = (cell / n + 0.5) / n, z = face(k) + heights[k] / 2;
      exact.push_back(std::sin(2 * pi * x) * std::cos(pi * y) * std::sin(pi * z));
      f.push_back(-6 * pi * pi * exact.back());
    }
  }

  Stream stream(survey_gpus().count > 0 ? Device::gpu() : Device::cpu());
  kernels::Poisson<double> poisson(
      stream, {{{n, 1.0 / n, Wall::periodic}, {n, 1.0 / n, Wall::neumann}, {heights, Wall::dirichlet}}});
  Buffer<double> field(stream, f);
  poisson.solve(stream, field.view(), field.view());

  double error = 0;
  for (Index i = 0; const double found : to_host(field)) error += std::abs(found - exact[i++]) / (n * n * n);
  std::println("The potential's mean error is {:.1e} on {}.", error, stream.device().name());
  return error < 3e-4 ? 0 : 1;  // (k h)^2 / 12 of a mean magnitude of 0.2, and some for the stretching.
}

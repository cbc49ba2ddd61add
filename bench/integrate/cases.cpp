// Element matrices against the time that a copy takes for as many bytes. There is no library to compare with.
#include "integrate/cases.hpp"

#include <cmath>
#include <format>
#include <limits>
#include <random>

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/kernels/integrate/integrate.hpp"
#include "timing.hpp"

namespace fieldfare::bench {
namespace {

using kernels::Diffusion;
using kernels::Elasticity;
using kernels::IntegrationTuning;
using kernels::LagrangeElement;

constexpr Diffusion unit_laplacian{{1, 1, 1}};
constexpr Elasticity unit_solid{.lambda = 1.5, .mu = 1};

/// Distorted reference cells. A prime number of them is repeated, which is quicker than drawing them all.
template <class Real>
Buffer<Real> random_edges(Stream& stream, int dimension, Index cells) {
  std::mt19937 random(1);
  std::vector<Real> pattern(Index{16381} * dimension * dimension);
  for (Index i = 0; i < std::ssize(pattern); ++i) {
    pattern[i] = (i / dimension % dimension == i % dimension) + std::uniform_real_distribution(-0.25, 0.25)(random);
  }
  Buffer<Real> edges(stream, cells * dimension * dimension, unset);
  pattern.resize(std::min(std::ssize(pattern), edges.size()));
  edges.upload(pattern);
  for (Index done = std::ssize(pattern); done < edges.size(); done *= 2) {
    stream.copy(edges.data() + done, edges.data(), std::min(done, edges.size() - done) * Index{sizeof(Real)});
  }
  return edges;
}

template <class Real>
std::vector<Real> one_cell(Stream& stream, const Buffer<Real>& numbers, Index cell, Index size) {
  std::vector<Real> own(size);
  stream.copy(own.data(), numbers.data() + cell * size, size * Index{sizeof(Real)});
  stream.wait();
  return own;
}

/// u . E u over its true value, for u = x, or a stretch along x.
template <class Real>
double energy_ratio(LagrangeElement element, int components, const std::vector<Real>& e,
                    const std::vector<Real>& matrix) {
  const auto [dimension, order] = element;
  const Index rows = Index{element.nodes()} * components;
  std::vector<double> u(rows);
  for (int node = 0; node < element.nodes(); ++node) {
    for (int m = 0; m < dimension; ++m) {
      const int steps = dimension == 2 ? kernels::lattice_coordinate<2>(order, node, m + 1)
                                       : kernels::lattice_coordinate<3>(order, node, m + 1);
      u[Index{node} * components] += double{e[m * dimension]} * steps / order;
    }
  }
  double energy = 0;
  for (Index i = 0; i < rows * rows; ++i) energy += u[i / rows] * matrix[i] * u[i % rows];
  const double measure = dimension == 2 ? (e[0] * e[3] - e[1] * e[2]) / 2
                                        : (e[0] * (e[4] * e[8] - e[5] * e[7]) - e[1] * (e[3] * e[8] - e[5] * e[6]) +
                                           e[2] * (e[3] * e[7] - e[4] * e[6])) /
                                              6;
  return energy / (measure * (components == 1 ? 1 : unit_solid.lambda + 2 * unit_solid.mu));
}

template <class Real, class Medium>
Measurement measure_integration(const Machine& machine, LagrangeElement element, const Medium& medium,
                                const IntegrationTuning& tuning) {
  Stream stream(machine.device);
  const int components = Medium::components(element.dimension);
  const Index rows = Index{element.nodes()} * components, edge_numbers = Index{element.dimension} * element.dimension;
  const Index cell_bytes = (edge_numbers + rows * rows) * Index{sizeof(Real)};
  const Index cells =
      std::min(Index{machine.device.is_gpu() ? 4096 : 256} << 20, machine.device.free_bytes() / 2) / cell_bytes;
  const Buffer<Real> edges = random_edges<Real>(stream, element.dimension, cells);
  Buffer<Real> matrices(stream, cells * rows * rows);

  const double seconds = median_seconds(
      stream, [&] { kernels::element_matrices(stream, element, medium, edges.view(), matrices.view(), tuning); });

  for (Index sample = 0; sample <= 200; ++sample) {
    const Index cell = (cells - 1) * sample / 200;
    const double ratio = energy_ratio(element, components, one_cell(stream, edges, cell, edge_numbers),
                                      one_cell(stream, matrices, cell, rows * rows));
    if (std::abs(ratio - 1) < 1000 * std::numeric_limits<Real>::epsilon()) continue;
    throw std::runtime_error(std::format("cell {} has {} times its true energy.", cell, ratio));
  }
  // A multiplication and an addition for each entry and each number of a full geometry tensor.
  const double flops = 2.0 * edge_numbers * rows * rows * cells / seconds;
  return {.seconds = seconds,
          .floor_seconds = static_cast<double>(cells * cell_bytes) / machine.bytes_per_second,
          .figure = Figure{"flops_per_second", flops, std::format("{:.0f} GF/s", flops / 1e9)}};
}

template <class Real, class Medium>
Case integration_case(const std::string& name, LagrangeElement element, const Medium& medium,
                      const IntegrationTuning& tuning = {}) {
  std::string label = std::format("{} {} order {} f{}", std::is_same_v<Medium, Diffusion> ? "laplacian" : "elasticity",
                                  element.dimension == 2 ? "triangles" : "tetrahedra", element.order, 8 * sizeof(Real));
  if (tuning.batch) label += std::format(" batch {}", *tuning.batch);
  if (tuning.concurrent) label += std::format(" concurrent {}", *tuning.concurrent);
  if (tuning.interleaved) label += *tuning.interleaved ? " interleaved" : " stored last";
  return {name, label,
          [=](const Machine& machine) { return measure_integration<Real>(machine, element, medium, tuning); }};
}

/// Each parameter in turn, with the others at their defaults.
template <class Medium>
void add_tuning_cases(std::vector<Case>& cases, const Medium& medium, std::initializer_list<int> batches,
                      std::initializer_list<int> concurrents) {
  const auto add = [&](const IntegrationTuning& tuning) {
    cases.push_back(integration_case<float>("integrate-tuning", {}, medium, tuning));
  };
  for (const int batch : batches) add({.batch = batch});
  for (const int concurrent : concurrents) add({.concurrent = concurrent});
  for (const bool interleaved : {true, false}) add({.interleaved = interleaved});
}

}  // namespace

std::vector<Case> integrate_cases(const Device& device) {
  std::vector cases{integration_case<float>("integrate", {}, unit_laplacian),
                    integration_case<double>("integrate", {}, unit_laplacian),
                    integration_case<float>("integrate", {}, unit_solid),
                    integration_case<double>("integrate", {}, unit_solid)};
  for (const LagrangeElement element : {LagrangeElement{2, 1}, {3, 2}, {3, 3}}) {
    cases.push_back(integration_case<float>("integrate-elements", element, unit_laplacian));
    cases.push_back(integration_case<float>("integrate-elements", element, unit_solid));
  }
  if (device.is_gpu()) {
    add_tuning_cases(cases, unit_laplacian, {64, 128, 256, 512}, {1, 8, 32});
    add_tuning_cases(cases, unit_solid, {16, 32, 48, 64}, {1, 4, 8});
  }
  cases.append_range(assembly_cases());
  return cases;
}

}  // namespace fieldfare::bench

#include "fieldfare/post/network.hpp"

#include <random>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/post/signal_record.hpp"
#include "fieldfare/post/spectrum.hpp"
#include "fieldfare/post/tdr.hpp"
#include "support/catch.hpp"

namespace fieldfare {
namespace {

std::vector<Warning> check(const std::vector<Complex>& matrix) {
  SParameters network = unknown_network({1e9}, {"a", "b"}, {50, 50});
  network.values = matrix;
  return check_network(network, 1e-3);
}

TEST_CASE("power waves across a step from 50 to 100 ohms conserve power") {
  const PowerWaves in = power_waves(3, 2, 50);
  CHECK_THAT((in.outgoing / in.incident).real(), WithinAbs(1.0 / 3, 1e-15));
  CHECK_THAT((power_waves(0, 2, 100).outgoing / in.incident).real(), WithinAbs(std::sqrt(8.0) / 3, 1e-15));
}

TEST_CASE("networks are checked for passivity and reciprocity") {
  const double unknown = std::nan("");
  CHECK(check({0.6, {0, 0.8}, {0, 0.8}, 0.6}).empty());
  CHECK(check({0.6, unknown, 0.8, unknown}).empty());
  CHECK(check({0.7, unknown, 0.8, unknown}).at(0).code == "not-passive");
  // Each column alone conserves power, but both ports together gain.
  CHECK(check({0.6, 0.8, 0.8, 0.6}).at(0).code == "not-passive");
  CHECK(check({0, 0.5, 0.51, 0}).at(0).code == "not-reciprocal");
}

TEST_CASE("a mode that is cut off may have any S, but must still be reciprocal") {
  SParameters network = unknown_network({1e9}, {"a", "b"}, {50, 50});
  network.impedances[1] = {0, 300};
  network.values = {1, 2, 2, 3};
  CHECK(check_network(network, 1e-3).empty());
  network.values[1] = 2.1;
  CHECK(check_network(network, 1e-3).at(0).code == "not-reciprocal");
}

TEST_CASE("Z is right for unequal references, and close to a pole") {
  // A T of two resistors and a shunt reactance, which may be almost open.
  const Complex shunt(0, GENERATE(-20.0, -1e7));
  const std::vector<Complex> exact{shunt + 10.0, shunt, shunt, shunt + 30.0};
  const Complex determinant = 60.0 * 105.0 + 165.0 * shunt;
  const Complex through = 2 * std::sqrt(50.0 * 75) * shunt / determinant;
  SParameters network = unknown_network({1e9}, {"a", "b"}, {50, 75});
  network.values = {1.0 - 100.0 * (shunt + 105.0) / determinant, through, through,
                    1.0 - 150.0 * (shunt + 60.0) / determinant};
  const std::vector<Complex> found = z_parameters(network)->values;
  for (std::size_t i = 0; i < exact.size(); ++i) CHECK(std::abs(found[i] / exact[i] - 1.0) < 1e-9);
  network.values[1] = network.values[3] = std::nan("");
  CHECK_FALSE(z_parameters(network));
}

TEST_CASE("a balun passes its port to the differential mode alone") {
  const double half = std::sqrt(0.5), unknown = std::nan("");
  SParameters network = unknown_network({1e9}, {"minus", "single", "plus"}, {50, 75, 50});
  network.values = {0.5, -half, 0.5, -half, 0, half, 0.5, half, 0.5};
  const SParameters mixed = mixed_mode(network, {{"pair", 2, 0}});
  CHECK(mixed.ports == std::vector<std::string>{"pair:differential", "pair:common", "single"});
  CHECK(mixed.impedances == std::vector<Complex>{100, 25, 75});
  const std::vector<double> exact{0, 0, 1, 0, 1, 0, 1, 0, 0};
  for (std::size_t i = 0; i < exact.size(); ++i) CHECK(std::abs(mixed.values[i] - exact[i]) < 1e-15);

  for (const std::size_t to : {0, 1, 2}) network.values[network.index(0, to, 0)] = unknown;
  CHECK_FALSE(is_known(mixed_mode(network, {{"pair", 2, 0}}), 0));
  CHECK(is_known(mixed_mode(network, {{"pair", 2, 0}}), 2));
}

TEST_CASE("a step sees a series capacitor charge, though that outlasts the record") {
  const double capacitance = 1e-9;
  const Step step{50e-12};
  SParameters network = unknown_network(step.frequencies(2e-9), {"in"}, {50});
  for (std::size_t f = 0; f < network.frequencies.size(); ++f)
    network.values[f] = 1.0 / Complex(1, 2 * pi * network.frequencies[f] * 100 * capacitance);
  const Tdr tdr = step_response(network, 0, step);
  // To first order in the time over 100 ns, which is 2%.
  CHECK_THAT(tdr.impedances.back() - 50, WithinRel(tdr.times.back() / capacitance, 0.03));
}

TEST_CASE("small matrices are solved and diagonalised") {
  std::mt19937 random(GENERATE(range(0U, 8U)));
  std::normal_distribution<double> normal;
  const Index size = 1 + static_cast<Index>(random() % 30);
  Matrix dense(size, size), cycle(size, size);
  for (Complex& value : dense.values()) value = {normal(random), normal(random)};
  for (Index i = 0; i < size; ++i) cycle(i, (i + 1) % size) = 1;
  for (const Matrix& matrix : {dense, cycle, Matrix::identity(size)}) {
    const Eigenpairs pairs = eigenpairs(matrix);
    Matrix diagonal = solve(pairs.vectors, matrix * pairs.vectors);
    for (Index i = 0; i < size; ++i) diagonal(i, i) -= pairs.values[i];
    CHECK(length(diagonal.values()) < 1e-10);
  }
}

TEST_CASE("ringing that has hardly decayed is continued to its whole spectrum") {
  std::mt19937 random(GENERATE(range(0U, 8U)));
  std::uniform_real_distribution<double> uniform(0, 1);
  const Index samples = 100 + static_cast<Index>(random() % 3000);
  const Band band{0.1, 0.2};
  std::vector<double> frequencies(101);
  for (std::size_t f = 0; f < frequencies.size(); ++f) frequencies[f] = band.from + 1e-3 * static_cast<double>(f);
  std::vector<double> signal(samples);
  std::vector<Complex> exact(frequencies.size());
  for (int pole = 0; pole < 6; ++pole) {
    // Each resonance peaks at about 1.
    const double decay = (0.3 + uniform(random)) / static_cast<double>(samples);
    const Complex exponent(-decay, 2 * pi * (0.05 + 0.04 * (pole + 0.8 * uniform(random))));
    const Complex amplitude = std::polar(decay, 2 * pi * uniform(random));
    for (Index n = 0; n < samples; ++n)
      signal[n] += static_cast<float>(2 * (amplitude * std::exp(exponent * double(n))).real());
    for (std::size_t f = 0; f < frequencies.size(); ++f) {
      const Complex turn = std::polar(1.0, -2 * pi * frequencies[f]);
      exact[f] += amplitude / (1.0 - std::exp(exponent) * turn) +
                  std::conj(amplitude) / (1.0 - std::exp(std::conj(exponent)) * turn);
    }
  }
  SignalRecord record(1, 1, 0, band);
  record.update(0, signal);
  const Matrix found = record.extrapolated_spectra(frequencies, samples);
  for (Index f = 0; f < found.columns(); ++f) CHECK(std::abs(found(0, f) - exact[f]) < 1e-4);
}

TEST_CASE("the error of a running spectrum is neither hidden nor much overstated") {
  const double decay = GENERATE(0.2, 1.0, 5.0);
  const double detuning = GENERATE(0.0, 1.0, 20.0);
  const auto tail = [&](double time) { return std::exp(Complex(-decay, detuning) * time); };
  SpectrumHistory history;
  for (const double time : {1.0, 1.07, 1.145, 1.225}) {
    CHECK(std::isinf(history.remaining_error()));
    history.add(time, {1.0 - tail(time)});
  }
  const double ratio = history.remaining_error() / std::abs(tail(1.225));
  CHECK(ratio > 0.9);
  CHECK(ratio < 6);
}

}  // namespace
}  // namespace fieldfare

#include "fieldfare/post/network.hpp"

#include "fieldfare/post/spectrum.hpp"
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

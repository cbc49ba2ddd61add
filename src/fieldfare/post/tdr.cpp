#include "fieldfare/post/tdr.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "fieldfare/base/constants.hpp"

namespace fieldfare {
namespace {

/// A sampled spectrum repeats its signal. The repeat comes after this many times the duration that is shown.
constexpr double periods = 4;
constexpr double samples_a_rise = 8;
constexpr double rises_before = 2;  ///< Here the edge has not yet begun.

/// Cuts off the part in which the reflection stays level, but for some of it that shows the level.
void trim(std::vector<double>& reflections) {
  constexpr double level = 2e-3;
  const auto moves = [&](double reflection) { return std::abs(reflection - reflections.back()) > level; };
  const auto settled = reflections.rend() - std::find_if(reflections.rbegin(), reflections.rend(), moves);
  const auto least = static_cast<Index>((rises_before + 20) * samples_a_rise);
  reflections.resize(std::min(std::max(settled * 3 / 2, least), std::ssize(reflections)));
}

}  // namespace

double Step::weight(double frequency) const {
  const double deviation = rise_time / 2.5631;  // 10% and 90% lie 1.28 standard deviations from the middle.
  return std::exp(-2 * std::pow(pi * deviation * frequency, 2));
}

/// A step falls as 1 / f, so a mode that rings on at a high frequency hardly shows.
double Step::importance(double frequency) const {
  return weight(frequency) * std::min(reach() / (16 * frequency), 1.0);
}

std::vector<double> Step::frequencies(double duration) const {
  const int count = static_cast<int>(std::clamp(periods * duration * reach(), 128.0, 4096.0));
  std::vector<double> middles(count);
  for (int i = 0; i < count; ++i) middles[i] = reach() * (i + 0.5) / count;
  return middles;
}

Tdr step_response(const SParameters& network, std::size_t port, const Step& step) {
  const double spacing = 2 * network.frequencies.front();
  const double interval = step.rise_time / samples_a_rise;
  const double start = -rises_before * step.rise_time;
  const double shown = 1 / (periods * spacing);
  std::vector<double> reflections(static_cast<std::size_t>((shown - start) / interval));
  for (std::size_t f = 0; f < network.frequencies.size(); ++f) {
    // The integral from the start of this frequency's part of the impulse response.
    const double omega = 2 * pi * network.frequencies[f];
    const Complex first = 2 * spacing * step.weight(network.frequencies[f]) *
                          network.values[network.index(f, port, port)] * std::polar(1 / omega, omega * start - pi / 2);
    const Complex turn = std::polar(1.0, omega * interval);
    // The repeats of a slow tail add a slope. It shows alone before the edge, where nothing else can have happened.
    const double slope = (first * (1.0 - std::polar(1.0, -omega * shown))).real() * interval / shown;
    Complex term = first;
    for (auto&& [sample, reflection] : std::views::enumerate(reflections)) {
      reflection += (term - first).real() - slope * static_cast<double>(sample);
      term *= turn;
    }
  }
  trim(reflections);

  constexpr double open_circuit = 1 - 1e-4;
  Tdr tdr{.rise_time = step.rise_time};
  for (const double reflection : reflections) {
    const double bounded = std::clamp(reflection, -1.0, open_circuit);
    tdr.times.push_back(start + interval * static_cast<double>(tdr.times.size()));
    tdr.impedances.push_back(network.impedances[port].real() * (1 + bounded) / (1 - bounded));
  }
  return tdr;
}

}  // namespace fieldfare

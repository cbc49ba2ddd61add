// For given corners the weights are a linear problem, so only the corners are searched for. Lawson's reweighting
// then turns the least squares into the least worst miss.
#include "fieldfare/fdtd/discretise/foster.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fieldfare::fdtd {
namespace {

using Column = std::vector<double>;

double overlap(const Column& a, const Column& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

void subtract(Column& from, double factor, const Column& other) {
  for (std::size_t i = 0; i < from.size(); ++i) from[i] -= factor * other[i];
}

/// By Gram and Schmidt. A column that the earlier ones already span gets no weight.
Column least_squares(std::vector<Column> columns, Column target) {
  constexpr double dependent = 1e-20;
  const std::size_t count = columns.size();
  std::vector<Column> overlaps(count, Column(count));
  Column weights(count), lengths(count);
  std::ranges::transform(columns, lengths.begin(), [](const Column& column) { return overlap(column, column); });
  for (std::size_t i = 0; i < count; ++i) {
    const double length = overlap(columns[i], columns[i]);
    if (length <= dependent * lengths[i]) continue;
    subtract(target, weights[i] = overlap(columns[i], target) / length, columns[i]);
    for (std::size_t j = i + 1; j < count; ++j)
      subtract(columns[j], overlaps[i][j] = overlap(columns[i], columns[j]) / length, columns[i]);
  }
  for (std::size_t i = count; i-- > 0;) weights[i] -= overlap(overlaps[i], weights);
  return weights;
}

/// Drops columns until no weight is negative.
Column non_negative_least_squares(std::vector<Column> columns, const Column& target) {
  for (;;) {
    Column weights = least_squares(columns, target);
    const auto worst = std::ranges::min_element(weights);
    if (*worst >= 0) return weights;
    std::ranges::fill(columns[worst - weights.begin()], 0);
  }
}

struct Trial {
  Column corners;
  Column weights;  ///< The constant, the slope, then the poles.
  Column misses;   ///< In leeways: the real and the imaginary part at each aim.
  double cost = 0;

  [[nodiscard]] double worst() const { return std::ranges::max(misses); }
};

class Fitter {
 public:
  Fitter(const std::vector<Aim>& aims, bool has_constant)
      : aims_(aims),
        has_constant_(has_constant),
        lowest_(std::ranges::upper_bound(aims, 0.0, {}, &Aim::frequency)->frequency),
        highest_(aims.back().frequency) {}

  Trial fit(int poles) {
    emphasis_.assign(2 * aims_.size(), 1);
    Column corners(poles);
    for (int i = 0; i < poles; ++i) corners[i] = lowest_ * std::pow(2 * highest_ / lowest_, (i + 0.5) / poles);
    Trial trial = attempt(corners);
    Trial best = trial;
    for (const double ratio : {2.5, 1.7, 1.3, 1.3, 1.15, 1.15, 1.07, 1.07}) {
      trial = move_corners(attempt(trial.corners), ratio);
      if (trial.worst() < best.worst()) best = trial;
      if (best.worst() > hopeless && ratio < 1.5) break;
      const double worst = trial.worst();
      for (std::size_t row = 0; row < emphasis_.size() && worst > 0; ++row)
        emphasis_[row] *= std::sqrt(0.2 + trial.misses[row] / worst);
    }
    return best;
  }

 private:
  static constexpr double hopeless = 5;
  /// A corner further outside the band acts as the constant or the slope, with a needlessly long or strong tail.
  static constexpr double reach = 8;

  template <class Function>
  [[nodiscard]] Column column(Function value) const {
    Column rows(emphasis_.size());
    for (std::size_t i = 0; i < aims_.size(); ++i) {
      const Complex number = value(aims_[i]);
      rows[2 * i] = number.real() * emphasis_[2 * i] / aims_[i].real_leeway;
      rows[2 * i + 1] = number.imag() * emphasis_[2 * i + 1] / aims_[i].imaginary_leeway;
    }
    return rows;
  }

  [[nodiscard]] Trial attempt(const Column& corners) const {
    std::vector<Column> columns{column([&](const Aim&) { return Complex(has_constant_ ? 1 : 0); }),
                                column([](const Aim& aim) { return Complex(0, aim.frequency); })};
    for (const double corner : corners) {
      columns.push_back(column([&](const Aim& aim) {
        const double ratio = aim.frequency / corner;
        return Complex(ratio * ratio, ratio) / (1 + ratio * ratio);
      }));
    }
    Column misses = column([](const Aim& aim) { return aim.value; });
    const Column weights = non_negative_least_squares(columns, misses);
    for (std::size_t i = 0; i < columns.size(); ++i) subtract(misses, weights[i], columns[i]);
    const double cost = overlap(misses, misses);
    for (std::size_t row = 0; row < misses.size(); ++row) misses[row] = std::abs(misses[row]) / emphasis_[row];
    return {corners, weights, misses, cost};
  }

  /// Moves each corner up or down by the ratio, for as long as that helps.
  [[nodiscard]] Trial move_corners(Trial best, double ratio) const {
    for (std::size_t pole = 0; pole < best.corners.size(); ++pole) {
      for (const double factor : {ratio, 1 / ratio}) {
        const double cost_before = best.cost;
        for (Column corners = best.corners;;) {
          corners[pole] = std::clamp(corners[pole] * factor, lowest_ / reach, highest_ * reach);
          Trial trial = attempt(corners);
          if (!(trial.cost < best.cost)) break;
          best = std::move(trial);
        }
        if (best.cost < cost_before) break;
      }
    }
    return best;
  }

  const std::vector<Aim>& aims_;
  bool has_constant_;
  double lowest_;
  double highest_;
  Column emphasis_;
};

}  // namespace

Complex Foster::at(double frequency) const {
  Complex value(constant, frequency * slope);
  for (const Pole& pole : poles) value += Complex(0, pole.weight * frequency) / Complex(pole.corner, frequency);
  return value;
}

Foster fit_foster(const std::vector<Aim>& aims, const FosterLimits& limits) {
  Fitter fitter(aims, limits.has_constant);
  Trial best = fitter.fit(0);
  for (int poles = 1; poles <= limits.most_poles && best.worst() > 1; ++poles) {
    constexpr double worthwhile = 0.9;
    Trial trial = fitter.fit(poles);
    if (trial.worst() < std::max(worthwhile * best.worst(), 1.0)) best = std::move(trial);
  }
  Foster foster{best.weights[0], best.weights[1]};
  for (std::size_t pole = 0; pole < best.corners.size(); ++pole) {
    if (best.weights[pole + 2] > 0) foster.poles.push_back({best.weights[pole + 2], best.corners[pole]});
  }
  return foster;
}

std::vector<double> fit_frequencies(double from, double to) {
  constexpr double per_decade = 7;
  const int intervals = 4 + static_cast<int>(per_decade * std::log10(to / from));
  std::vector<double> frequencies(intervals + 1);
  for (int i = 0; i <= intervals; ++i) frequencies[i] = from * std::pow(to / from, static_cast<double>(i) / intervals);
  return frequencies;
}

}  // namespace fieldfare::fdtd

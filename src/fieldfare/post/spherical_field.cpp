#include "fieldfare/post/spherical_field.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/post/contraction.hpp"

namespace fieldfare {
namespace {

std::vector<double> midpoints(int count, double step) {
  std::vector<double> angles(count);
  for (int i = 0; i < count; ++i) angles[i] = (i + 0.5) * step;
  return angles;
}

/// Fejer's first rule for the integral of f(theta) sin(theta) from 0 to pi, on `count` midpoints.
double fejer_weight(double theta, int count) {
  double sum = 1;
  for (int m = 1; 2 * m < count; ++m) sum -= 2 * std::cos(2 * m * theta) / (4 * m * m - 1);
  return 2 * sum / count;
}

/// Whether no neighbour on a grid of [theta][phi] is higher.
bool is_summit(const std::vector<double>& values, int rows, int columns, int row, int column) {
  for (int i = std::max(row - 1, 0); i <= std::min(row + 1, rows - 1); ++i) {
    for (int j = column - 1; j <= column + 1; ++j) {
      if (values[i * columns + (j + columns) % columns] > values[row * columns + column]) return false;
    }
  }
  return true;
}

/// The places of the lobes that may hold the peak, highest first. Of mirror images, one is enough.
std::vector<int> highest_lobes(const std::vector<double>& values, int rows, int columns) {
  constexpr double hidden = 0.6;  // No lobe's highest sample is a smaller share of its top.
  constexpr std::size_t most = 8;
  const double least = hidden * std::ranges::max(values);
  std::vector<int> lobes;
  for (int i = 0; i < rows * columns; ++i) {
    if (values[i] >= least && is_summit(values, rows, columns, i / columns, i % columns)) lobes.push_back(i);
  }
  std::ranges::stable_sort(lobes, std::greater{}, [&](int i) { return values[i]; });
  const auto alike = [&](int a, int b) { return std::abs(values[a] - values[b]) <= 1e-5 * least; };
  lobes.erase(std::ranges::unique(lobes, alike).begin(), lobes.end());
  lobes.resize(std::min(lobes.size(), most));
  return lobes;
}

}  // namespace

int highest_degree(double electrical_radius) {
  return static_cast<int>(std::ceil(electrical_radius + 2.5 * std::cbrt(electrical_radius) + 3));
}

Bearing Bearing::of(const Vec3& direction) {
  const double phi = std::atan2(direction[1], direction[0]);
  return {std::atan2(std::hypot(direction[0], direction[1]), direction[2]), phi < 0 ? phi + 2 * pi : phi};
}

Vec3 Bearing::unit_vector() const {
  return {std::sin(theta) * std::cos(phi), std::sin(theta) * std::sin(phi), std::cos(theta)};
}

SphericalField::SphericalField(double electrical_radius)
    : count_(4 * divide_up(2 * highest_degree(electrical_radius) + 1, 4)), samples_(Index{2} * count_ * count_) {}

double SphericalField::angle(int sample) const { return 2 * pi * (sample + 0.5) / count_; }

void SphericalField::set(int theta, int phi, const Transverse& field) {
  for (const int part : {0, 1}) {
    samples_[(part * count_ + phi) * count_ + theta] = field[part];
    // Past the pole the same direction comes again, with both unit vectors reversed.
    samples_[(part * count_ + (phi + count_ / 2) % count_) * count_ + count_ - 1 - theta] = -field[part];
  }
}

void SphericalField::scale(double factor) {
  for (Complex& sample : samples_) sample *= factor;
}

std::vector<double> SphericalField::shares(std::span<const double> angles) const {
  const Complex turn = std::polar(1.0, -pi / count_);
  std::vector<double> shares;
  shares.reserve(angles.size() * count_);
  for (const double at : angles) {
    // Half the way from each sample to the angle. The sine of `count_` times that only changes its sign.
    Complex half = std::polar(1.0, (at - angle(0)) / 2);
    double sine = std::sin(count_ * (at - angle(0)) / 2);
    for (int i = 0; i < count_; ++i, half *= turn, sine = -sine)
      shares.push_back(std::abs(half.imag()) < 1e-7 ? 1 : sine * half.real() / (count_ * half.imag()));
  }
  return shares;
}

std::vector<Transverse> SphericalField::on_grid(std::span<const double> theta, std::span<const double> phi) const {
  const std::vector<Complex> sums = contract(contract(samples_, shares(theta), count_), shares(phi), count_);
  std::vector<Transverse> values;
  values.reserve(theta.size() * phi.size());
  for (std::size_t row = 0; row < theta.size(); ++row) {
    for (std::size_t column = 0; column < phi.size(); ++column) {
      const std::size_t place = 2 * (column * theta.size() + row);
      values.push_back({sums[place], sums[place + 1]});
    }
  }
  return values;
}

Transverse SphericalField::at(const Bearing& bearing) const {
  return on_grid({&bearing.theta, 1}, {&bearing.phi, 1}).front();
}

Bearing SphericalField::climb(Bearing start, double step) const {
  constexpr int points = 5;
  for (int round = 0; round < 7; ++round) {
    step /= 2.5;
    std::array<double, points> theta{};
    std::array<double, points> phi{};
    for (int i = 0; i < points; ++i) {
      theta[i] = start.theta + (i - 2) * step;
      phi[i] = start.phi + (i - 2) * step;
    }
    const std::vector<Transverse> values = on_grid(theta, phi);
    const auto best = std::ranges::max_element(values, {}, squared) - values.begin();
    start = {theta[best / points], phi[best % points]};
  }
  return Bearing::of(start.unit_vector());
}

/// The square has twice the degree, so twice the samples integrate it exactly, and show all its lobes.
SphericalField::Survey SphericalField::survey() const {
  const int rows = count_;
  const int columns = 2 * count_;
  const double step = pi / count_;
  const std::vector<double> theta = midpoints(rows, step);
  const std::vector<double> phi = midpoints(columns, step);
  std::vector<double> values(Index{rows} * columns);
  std::ranges::transform(on_grid(theta, phi), values.begin(), squared);

  Survey survey;
  for (int i = 0; i < rows; ++i) {
    const double weight = fejer_weight(theta[i], rows) * step;
    for (int j = 0; j < columns; ++j) survey.integral += weight * values[i * columns + j];
  }
  double highest = 0;
  for (const int lobe : highest_lobes(values, rows, columns)) {
    const Bearing top = climb({theta[lobe / columns], phi[lobe % columns]}, step);
    const double height = squared(at(top));
    if (height > highest) survey.peak = top;
    highest = std::max(highest, height);
  }
  return survey;
}

}  // namespace fieldfare

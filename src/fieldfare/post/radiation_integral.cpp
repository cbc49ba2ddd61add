// The kernel exp(j k . r) is a product of three factors, each a cosine plus j times a sine. The sums over the eight
// products of these give a direction in all eight octants at once, and a mirror only selects among them.
#include "fieldfare/post/radiation_integral.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "fieldfare/base/constants.hpp"

namespace fieldfare {
namespace {

/// Bit a of the index is set where the factor along axis a is the sine.
using Parities = std::array<Complex, 8>;
/// Those of the electric currents along x, y and z, then of the magnetic ones.
using Sums = std::array<Parities, 6>;

/// The share of each Chebyshev point on [-1, 1] in the value at x of the polynomial through them all.
std::vector<double> chebyshev_shares(const std::vector<double>& points, double x) {
  std::vector<double> shares(points.size());
  double sum = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double weight = (i % 2 == 0 ? 1 : -1) * std::sqrt(1 - points[i] * points[i]);
    sum += shares[i] = weight / (x == points[i] ? 1e-100 : x - points[i]);
  }
  for (double& share : shares) share /= sum;
  return shares;
}

/// Moves the moments along an axis onto the fewest points that radiate alike: those that interpolate the kernel.
void condense(Currents& currents, int axis, double wavenumber) {
  std::vector<double>& positions = currents.positions[axis];
  const auto [from, to] = std::ranges::minmax(positions);
  const double half = (to - from) / 2;
  std::vector<double> points(highest_degree(wavenumber * half) + 2);
  if (points.size() >= positions.size()) return;
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = std::cos(pi * (i + 0.5) / points.size());

  std::size_t inner = 1;
  for (int faster = 0; faster < axis; ++faster) inner *= currents.positions[faster].size();
  const std::size_t outer = currents.moments.size() / (inner * positions.size());
  std::vector<Complex> moments(outer * points.size() * inner);
  for (std::size_t source = 0; source < positions.size(); ++source) {
    const std::vector<double> shares = chebyshev_shares(points, (positions[source] - from) / half - 1);
    for (std::size_t block = 0; block < outer; ++block) {
      const Complex* given = &currents.moments[(block * positions.size() + source) * inner];
      Complex* taken = &moments[block * points.size() * inner];
      for (const double share : shares) {
        for (std::size_t i = 0; i < inner; ++i) *taken++ += share * given[i];
      }
    }
  }
  currents.moments = std::move(moments);
  for (double& point : points) point = from + (point + 1) * half;
  positions = std::move(points);
}

/// The cosine and the sine at each position.
std::vector<Vec2> factors(const std::vector<double>& positions, double centre, double wavenumber) {
  std::vector<Vec2> values(positions.size());
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const double phase = wavenumber * (positions[i] - centre);
    values[i] = {std::cos(phase), std::sin(phase)};
  }
  return values;
}

std::array<Complex, 4> sum_plane(const Complex* plane, const std::vector<Vec2>& x, const std::vector<Vec2>& y) {
  std::array<Complex, 4> sums{};
  for (const auto& [cos_y, sin_y] : y) {
    Complex even;
    Complex odd;
    for (const auto& [cos_x, sin_x] : x) {
      even += cos_x * *plane;
      odd += sin_x * *plane++;
    }
    sums = {sums[0] + cos_y * even, sums[1] + cos_y * odd, sums[2] + sin_y * even, sums[3] + sin_y * odd};
  }
  return sums;
}

/// The sums over z with the cosine, then those with the sine.
std::vector<Complex> collapse(const std::vector<Complex>& moments, const std::vector<Vec2>& z) {
  const std::size_t size = moments.size() / z.size();
  std::vector<Complex> planes(2 * size);
  for (std::size_t k = 0; k < z.size(); ++k) {
    for (std::size_t i = 0; i < size; ++i) {
      planes[i] += z[k][0] * moments[k * size + i];
      planes[size + i] += z[k][1] * moments[k * size + i];
    }
  }
  return planes;
}

/// Adds to the sums of directions that share their z component, and so the sum over z.
void add_currents(const Currents& currents, const Vec3& centre, const std::vector<Vec3>& wavevectors,
                  std::vector<Sums>& sums) {
  const auto along = [&](int axis, std::size_t direction) {
    return factors(currents.positions[axis], centre[axis], wavevectors[direction][axis]);
  };
  const std::vector<Vec2> z = along(2, 0);
  const bool level = z.size() == 1;  // Then one sum over the plane serves both parities.
  const std::vector<Complex> planes = level ? std::vector<Complex>{} : collapse(currents.moments, z);
  const Vec2 of_z = level ? z[0] : Vec2{1, 1};
  for (std::size_t direction = 0; direction < wavevectors.size(); ++direction) {
    const std::vector<Vec2> x = along(0, direction);
    const std::vector<Vec2> y = along(1, direction);
    const auto even = sum_plane(level ? currents.moments.data() : planes.data(), x, y);
    const auto odd = level ? even : sum_plane(planes.data() + planes.size() / 2, x, y);
    Parities& parities = sums[direction][currents.axis + (currents.field == Field::magnetic ? 3 : 0)];
    for (int i = 0; i < 4; ++i) {
      parities[i] += of_z[0] * even[i];
      parities[4 + i] += of_z[1] * odd[i];
    }
  }
}

/// What each sum counts for in the first octant: j for each sine, and 2 or 0 for each mirror.
Sums parity_weights(const std::vector<Mirror>& mirrors) {
  const std::array<Complex, 4> powers_of_j{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  Sums weights;
  for (int component = 0; component < 6; ++component) {
    const Field field = component < 3 ? Field::electric : Field::magnetic;
    for (unsigned parity = 0; parity < 8; ++parity) {
      Complex& weight = weights[component][parity] = powers_of_j[std::popcount(parity)];
      for (const Mirror& mirror : mirrors) {
        const bool odd = (parity >> mirror.front.axis & 1) != 0;
        weight *= mirror.reverses(field, component % 3) == odd ? 2 : 0;
      }
    }
  }
  return weights;
}

/// Bit a of `octant` is set where the direction's component along axis a is negative.
Transverse field_in_octant(const Radiator& radiator, const Sums& sums, unsigned octant, const Bearing& bearing) {
  const Vec3 theta = Bearing{bearing.theta + pi / 2, bearing.phi}.unit_vector();
  const Vec3 phi{-std::sin(bearing.phi), std::cos(bearing.phi), 0};
  Transverse field{};
  for (int axis = 0; axis < 3; ++axis) {
    Complex electric;
    Complex magnetic;
    for (unsigned parity = 0; parity < 8; ++parity) {
      const double sign = std::popcount(parity & octant) % 2 == 0 ? 1 : -1;
      electric += sign * radiator.impedance * sums[axis][parity];
      magnetic += sign * sums[3 + axis][parity];
    }
    field[0] += electric * theta[axis] + magnetic * phi[axis];
    field[1] += electric * phi[axis] - magnetic * theta[axis];
  }
  const Complex scale(0, -radiator.wavenumber / (4 * pi));
  return {scale * field[0], scale * field[1]};
}

/// Of the currents and their images.
Box extent(const Radiator& radiator) {
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    box.from[axis] = std::numeric_limits<double>::infinity();
    box.to[axis] = -box.from[axis];
    for (const Currents& currents : radiator.currents) {
      box.from[axis] = std::min(box.from[axis], std::ranges::min(currents.positions[axis]));
      box.to[axis] = std::max(box.to[axis], std::ranges::max(currents.positions[axis]));
    }
  }
  for (const Mirror& mirror : radiator.mirrors) {
    const auto [axis, sign] = mirror.front;
    (sign > 0 ? box.from : box.to)[axis] = 2 * mirror.position - (sign > 0 ? box.to : box.from)[axis];
  }
  return box;
}

}  // namespace

RadiatedField radiate(const Radiator& radiator, int threads) {
  FF_ASSERT(!radiator.currents.empty());
  const auto [from, to] = extent(radiator);
  RadiatedField result{
      SphericalField(radiator.wavenumber * std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]) / 2),
      {(from[0] + to[0]) / 2, (from[1] + to[1]) / 2, (from[2] + to[2]) / 2}};
  SphericalField& field = result.field;
  const Sums weights = parity_weights(radiator.mirrors);
  const int quarter = field.count() / 4;
  std::vector<Currents> condensed = radiator.currents;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (Currents& currents : condensed) {
    for (const int axis : {2, 1, 0}) condense(currents, axis, radiator.wavenumber);
  }
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (int i = 0; i < quarter; ++i) {
    std::vector<Vec3> wavevectors(quarter);
    for (int j = 0; j < quarter; ++j) {
      wavevectors[j] = Bearing{field.angle(i), field.angle(j)}.unit_vector();
      for (double& part : wavevectors[j]) part *= radiator.wavenumber;
    }
    std::vector<Sums> sums(quarter);
    for (const Currents& currents : condensed) add_currents(currents, result.centre, wavevectors, sums);
    for (int j = 0; j < quarter; ++j) {
      for (int term = 0; term < 6 * 8; ++term) sums[j][term / 8][term % 8] *= weights[term / 8][term % 8];
      const std::array columns{j, 2 * quarter - 1 - j, 4 * quarter - 1 - j, 2 * quarter + j};
      for (unsigned octant = 0; octant < 8; ++octant) {
        const int row = octant < 4 ? i : 2 * quarter - 1 - i;
        const int column = columns[octant % 4];
        field.set(row, column, field_in_octant(radiator, sums[j], octant, {field.angle(row), field.angle(column)}));
      }
    }
  }
  return result;
}

}  // namespace fieldfare

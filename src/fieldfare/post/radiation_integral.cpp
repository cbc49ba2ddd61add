// The kernel exp(j k . r) is a product of three factors, each a cosine plus j times a sine. The sums over the eight
// products of these give a direction in all eight octants at once, and a mirror only selects among them.
#include "fieldfare/post/radiation_integral.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/post/contraction.hpp"

namespace fieldfare {
namespace {

/// Bit a of the index is set where the factor along axis a is the sine.
using Parities = std::array<Complex, 8>;
/// Those of the electric currents along x, y and z, then of the magnetic ones.
using Sums = std::array<Parities, 6>;

/// The share of each Chebyshev point on [-1, 1] in the polynomial through them all, as [point][place].
std::vector<double> chebyshev_shares(const std::vector<double>& points, const std::vector<double>& places) {
  std::vector<double> shares;
  std::vector<double> sums(places.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double weight = (i % 2 == 0 ? 1 : -1) * std::sqrt(1 - points[i] * points[i]);
    for (std::size_t place = 0; place < places.size(); ++place)
      sums[place] += shares.emplace_back(weight / (places[place] == points[i] ? 1e-100 : places[place] - points[i]));
  }
  for (std::size_t i = 0; i < shares.size(); ++i) shares[i] /= sums[i % places.size()];
  return shares;
}

/// Takes an array whose fastest axis has this length, and makes that axis the slowest.
std::vector<Complex> transposed(std::span<const Complex> values, std::size_t length) {
  std::vector<Complex> result;
  result.reserve(values.size());
  for (std::size_t column = 0; column < length; ++column) {
    for (std::size_t i = column; i < values.size(); i += length) result.push_back(values[i]);
  }
  return result;
}

/// Moves the moments along their fastest axis onto the fewest points that radiate alike: those that interpolate the
/// kernel. That axis becomes the slowest.
void condense(std::vector<Complex>& moments, std::vector<double>& positions, double wavenumber) {
  const auto [from, to] = std::ranges::minmax(positions);
  const double half = (to - from) / 2;
  std::vector<double> points(highest_degree(wavenumber * half) + 2);
  if (points.size() >= positions.size()) {
    if (positions.size() > 1) moments = transposed(moments, positions.size());
    return;
  }
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = std::cos(pi * (i + 0.5) / points.size());
  for (double& position : positions) position = (position - from) / half - 1;
  moments = contract(moments, chebyshev_shares(points, positions), positions.size());
  for (double& point : points) point = from + (point + 1) * half;
  positions = std::move(points);
}

/// Directions that share their z component, and so the sum over z.
class Ring {
 public:
  Ring(std::vector<Vec3> wavevectors, const Vec3& centre)
      : sums(wavevectors.size()), wavevectors_(std::move(wavevectors)), centre_(centre) {}

  std::vector<Sums> sums;  ///< For each direction.

  void add(const Currents& currents) {
    const std::vector<double>& z = factors(2, currents.positions[2]);
    const std::size_t levels = currents.positions[2].size();
    if (levels == 1) return add_plane(currents, currents.moments, {z[0], z[1]});
    const std::size_t size = currents.moments.size() / levels;
    for (const std::size_t parity : {0, 1}) {
      std::vector<Complex> plane(size);
      for (std::size_t k = 0; k < levels; ++k) {
        for (std::size_t i = 0; i < size; ++i) plane[i] += z[parity * levels + k] * currents.moments[k * size + i];
      }
      add_plane(currents, plane, parity == 0 ? Vec2{1, 0} : Vec2{0, 1});
    }
  }

 private:
  /// As [direction][cosine, sine][position]. The faces of a box share a few sets of positions.
  const std::vector<double>& factors(int axis, const std::vector<double>& positions) {
    std::vector<double>& values = factors_[axis][positions];
    if (!values.empty()) return values;
    const std::size_t count = positions.size();
    values.resize((axis == 2 ? 1 : wavevectors_.size()) * 2 * count);
    for (std::size_t direction = 0; 2 * direction * count < values.size(); ++direction) {
      for (std::size_t i = 0; i < count; ++i) {
        const double phase = wavevectors_[direction][axis] * (positions[i] - centre_[axis]);
        values[2 * direction * count + i] = std::cos(phase);
        values[(2 * direction + 1) * count + i] = std::sin(phase);
      }
    }
    return values;
  }

  /// `of_z` is what the plane counts for with the cosine and with the sine along z.
  void add_plane(const Currents& currents, std::span<const Complex> plane, const Vec2& of_z) {
    const std::vector<double>& y = factors(1, currents.positions[1]);
    const std::size_t rows = currents.positions[1].size();
    const std::vector<Complex> over_x = contract(plane, factors(0, currents.positions[0]), plane.size() / rows);
    for (std::size_t direction = 0; direction < sums.size(); ++direction) {
      Parities& parities = sums[direction][currents.axis + (currents.field == Field::magnetic ? 3 : 0)];
      for (int parity = 0; parity < 4; ++parity) {
        const Complex* values = &over_x[(2 * direction + parity % 2) * rows];
        const Complex sum =
            std::inner_product(values, values + rows, &y[(2 * direction + parity / 2) * rows], Complex{});
        parities[parity] += of_z[0] * sum;
        parities[4 + parity] += of_z[1] * sum;
      }
    }
  }

  std::vector<Vec3> wavevectors_;
  Vec3 centre_;
  std::array<std::map<std::vector<double>, std::vector<double>>, 3> factors_;
};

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
  std::vector<Currents> condensed(radiator.currents.size());
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (std::size_t i = 0; i < condensed.size(); ++i) {
    Currents& currents = condensed[i] = radiator.currents[i];
    for (std::vector<double>& positions : currents.positions)
      condense(currents.moments, positions, radiator.wavenumber);
  }
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (int i = 0; i < quarter; ++i) {
    std::vector<Vec3> wavevectors(quarter);
    for (int j = 0; j < quarter; ++j) {
      wavevectors[j] = Bearing{field.angle(i), field.angle(j)}.unit_vector();
      for (double& part : wavevectors[j]) part *= radiator.wavenumber;
    }
    Ring ring(std::move(wavevectors), result.centre);
    for (const Currents& currents : condensed) ring.add(currents);
    std::vector<Sums>& sums = ring.sums;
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

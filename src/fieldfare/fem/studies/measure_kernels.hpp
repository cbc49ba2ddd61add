// The kernels behind measures.hpp, and other small ones of the studies.
#pragma once

#include <bit>
#include <cstdint>

#include "fieldfare/device/atomics.hpp"
#include "fieldfare/device/reduce.hpp"
#include "fieldfare/fem/space/space.hpp"
#include "fieldfare/fem/studies/laws.hpp"
#include "fieldfare/kernels/integrate/quadrature.hpp"
#include "fieldfare/mesh/locate.hpp"

namespace fieldfare::fem {

/// Adds to one of `width` numbers at some nodes or cells: `amount`, divided by their `divisors` if there are any.
struct AddAt {
  static constexpr Index grain = 4096;
  Span<const int> places;
  double amount;
  Span<double> values;
  int width = 1, which = 0;
  Span<const double> divisors;

  FF_HD void operator()(Index i) const {
    const Index slot = Index{places[i]} * width + which;
    values[slot] += divisors.size() == 0 ? amount : amount / divisors[slot];
  }
};

/// `width` numbers for each cell, from those of its zone.
struct SpreadOverCells {
  static constexpr Index grain = 4096;
  Span<const int> cell_zones;
  Span<const double> of_zones;
  int width;
  Span<double> of_cells;

  FF_HD void operator()(Index i) const { of_cells[i] = of_zones[Index{cell_zones[i / width]} * width + i % width]; }
};

/// Column j * b_count + k is the term of a_j . b_k.
struct PairProducts {
  Span<const double> a, b;
  int a_count, b_count;

  FF_HD double operator()(Index i, int column) const {
    return a[i * a_count + column / b_count] * b[i * b_count + column % b_count];
  }
};

/// A node's reaction, or the equal share of it that falls to each of the boundaries that hold it.
struct SharedReaction {
  Span<const int> nodes;
  Span<const double> product, load, holders;
  int components;

  FF_HD double operator()(Index i, int component) const {
    const Index slot = Index{nodes[i]} * components + component;
    return holders[slot] == 0 ? 0 : (product[slot] - load[slot]) / holders[slot];
  }
};

/// A cell's volume and, if there is a field, its integral.
struct CellIntegrals {
  static constexpr Index grain = 256;
  SpaceView space;
  Span<const kernels::QuadraturePoint<3>> rule;
  Span<const double> basis;  ///< [point of the rule][node], and last the means over the cell.
  Span<const double> field;
  Span<double> integrals;

  FF_HD void operator()(Index cell) const {
    double volume = 0, integral = 0;
    if (space.mesh.nodes_if_curved(cell) == nullptr) {
      volume = straight_frame(space.mesh, cell).measure;
      integral = volume * weighed(cell, rule.size());
    } else {
      for (Index q = 0; q < rule.size(); ++q) {
        const double part = rule[q].weight * cell_map(space.mesh, cell, rule[q].at).measure;
        volume += part;
        integral += part * weighed(cell, q);
      }
    }
    integrals[2 * cell] = volume;
    integrals[2 * cell + 1] = integral;
  }

  FF_HD double weighed(Index cell, Index row) const {
    double sum = 0;
    for (int local = 0; field.size() > 0 && local < space.nodes_per_cell; ++local)
      sum += basis[row * space.nodes_per_cell + local] * field[space.nodes_of(cell)[local]];
    return sum;
  }
};

struct VolumeOf {
  Span<const int> cells;
  Span<const double> integrals;

  FF_HD double operator()(Index i) const { return integrals[2 * Index{cells[i]}]; }
};

/// A term of a sum over faces. The integrand takes a FaceMap, the face's first cell, and the field's value there.
template <class Integrand>
struct OverFaces {
  SpaceView space;
  Span<const int> faces;
  Span<const kernels::QuadraturePoint<2>> rule;
  Column field;  ///< A scalar, or empty.
  Integrand integrand;

  FF_HD SumSet<double, Integrand::size> operator()(Index i) const {
    const int cell = space.mesh.face_cells[faces[i]][0], side = space.mesh.local_face(cell, faces[i]);
    SumSet<double, Integrand::size> sums{};
    for (Index q = 0; q < rule.size(); ++q) {
      const FaceMap map = face_map(space.mesh, cell, side, rule[q].at);
      double value = 0;
      for (int local = 0; field.values.size() > 0 && local < space.nodes_per_cell; ++local) {
        if (kernels::lattice_coordinate<3>(space.order, local, side) == 0)
          value += kernels::lagrange_basis<3>(space.order, local, map.at).value * field[space.nodes_of(cell)[local]];
      }
      const std::array<double, Integrand::size> terms = integrand(map, cell, value);
      FF_ALWAYS_UNROLL for (int k = 0; k < Integrand::size; ++k) sums[k] += rule[q].weight * map.area * terms[k];
    }
    return sums;
  }
};

struct AreaAndValue {
  static constexpr int size = 2;

  FF_HD std::array<double, size> operator()(const FaceMap& /*map*/, int /*cell*/, double value) const {
    return {1, value};
  }
};

/// The potential of a charge at `centre` with its images in the grounded planes through it.
struct FarPotential {
  Vec3 centre{};
  std::array<bool, 3> grounded{};

  FF_HD Vec3 ray(const FaceMap& map) const {
    return {map.cell.position[0] - centre[0], map.cell.position[1] - centre[1], map.cell.position[2] - centre[2]};
  }
  FF_HD static double dot(const Vec3& a, const Vec3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
};

/// The normal; the area; the solid angle that is seen from the centre; and that of the faces that turn towards it.
struct Outlook {
  static constexpr int size = 6;
  FarPotential far;

  FF_HD std::array<double, size> operator()(const FaceMap& map, int /*cell*/, double /*value*/) const {
    const Vec3 ray = far.ray(map);
    const double square = FarPotential::dot(ray, ray),
                 angle = FarPotential::dot(map.normal, ray) / (square * std::sqrt(square));
    return {map.normal[0], map.normal[1], map.normal[2], 1, angle, angle < 0 ? -angle : 0};
  }
};

/// The products u u, u f and f f of the potential and the far one, weighed as the open boundary weighs them.
struct FarProducts {
  static constexpr int size = 3;
  FarPotential far;
  Span<const int> cell_zones;
  Span<const double> zone_permittivities;

  FF_HD std::array<double, size> operator()(const FaceMap& map, int cell, double value) const {
    const Vec3 ray = far.ray(map);
    const double square = FarPotential::dot(ray, ray);
    const double weight = zone_permittivities[cell_zones[cell]] * FarPotential::dot(map.normal, ray) / square;
    double shape = 1 / std::sqrt(square);
    FF_ALWAYS_UNROLL for (int axis = 0; axis < 3; ++axis) shape *= far.grounded[axis] ? ray[axis] / square : 1;
    return {weight * value * value, weight * value * shape, weight * shape * shape};
  }
};

/// Integers that sort as the numbers do. It is its own inverse.
FF_HD std::int64_t ordered_bits(std::int64_t bits) { return bits < 0 ? bits ^ INT64_MAX : bits; }

/// The first pass finds the largest of `sign` times the values in each zone; the second, the first place that has it.
struct FindPeaks {
  static constexpr Index grain = 1024;
  Span<const int> cell_zones, cell_places;
  int places_per_cell;
  Span<const double> values;
  double sign;
  Span<std::int64_t> peaks;
  Span<int> places;  ///< Empty in the first pass.

  FF_HD void operator()(Index cell) const {
    const int zone = cell_zones[cell];
    for (int local = 0; local < places_per_cell; ++local) {
      const int place = cell_places[cell * places_per_cell + local];
      const std::int64_t key = ordered_bits(std::bit_cast<std::int64_t>(sign * values[place]));
      // Reading first spares nearly all the atomic updates.
      if (places.size() == 0) {
        if (key > atomic_load(peaks[zone])) atomic_max(peaks[zone], key);
      } else if (key == peaks[zone] && place < atomic_load(places[zone])) {
        atomic_min(places[zone], place);
      }
    }
  }
};

/// The length of a vector of 3 numbers, or the von Mises measure of a stress of 6.
struct Magnitudes {
  static constexpr Index grain = 4096;
  Span<const double> values;
  int width;
  Span<double> magnitudes;

  FF_HD void operator()(Index i) const {
    const double* v = &values[i * width];
    magnitudes[i] = width == 6 ? von_mises(v) : std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
  }
};

/// From a byte for each node with a bit for each axis, to a byte for each unknown.
struct UnpackMasks {
  static constexpr Index grain = 4096;
  Span<const std::uint8_t> masks;
  Span<std::uint8_t> flags;

  FF_HD void operator()(Index i) const { flags[i] = masks[i / 3] >> i % 3 & 1; }
};

struct ToSingle {
  static constexpr Index grain = 4096;
  Span<const double> from;
  Span<float> to;

  FF_HD void operator()(Index i) const { to[i] = static_cast<float>(from[i]); }
};

/// The values and gradients of all `width` numbers of a field, at one place after another.
struct SampleAt {
  static constexpr Index grain = 256;
  SpaceView space;
  Span<const mesh::Place> places;
  Span<const double> field;
  int width;
  Span<Sample> samples;

  FF_HD void operator()(Index i) const {
    const mesh::Place place = places[i / width];
    samples[i] = space.sample(field, width, static_cast<int>(i % width), place.cell, place.weights,
                              cell_map(space.mesh, place.cell, place.weights));
  }
};

}  // namespace fieldfare::fem

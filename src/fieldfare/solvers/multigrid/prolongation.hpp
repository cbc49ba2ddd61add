// Prolongations, from aggregates and from lower orders.
//
// An aggregate's unknowns are the near-null vectors B on its nodes, smoothed by one Jacobi step. A row keeps only the
// few aggregates that hold its node most. What it owes to the others goes to its own, so B is still reproduced exactly.
#pragma once

#include "fieldfare/solvers/multigrid/aggregation.hpp"
#include "fieldfare/solvers/multigrid/scaling.hpp"
#include "fieldfare/solvers/multigrid/transpose.hpp"

namespace fieldfare::solvers::multigrid {

struct Smoothing {
  double weight = 0;  ///< Of the Jacobi step.
  int width = 1;      ///< The most entries in a row.
};

/// An empty `near_null` stands for identity blocks.
[[nodiscard]] Matrix smoothed_prolongation(Stream& stream, MatrixView matrix, const Scaling& scaling,
                                           const Couplings& couplings, const Aggregates& aggregates,
                                           const Buffer<double>& near_null, Smoothing smoothing);

/// Makes each aggregate's columns orthonormal, weighted by the fine level's magnitudes. Rotations about a distant
/// origin are otherwise nearly translations. Gives the near-null vectors of the coarse level.
[[nodiscard]] Buffer<double> normalise_columns(Stream& stream, Matrix& prolongation, const Transposition& transposition,
                                               const Scaling& scaling);

/// Gives a prolongation between nodes a block for their unknowns, and leaves out the fixed ones. `coarse` may be null.
void spread_to_unknowns(Stream& stream, Matrix& prolongation, const Scaling& fine, const Scaling* coarse);

/// Lists a row's aggregates in the order of their strength, in `width` places.
struct ChooseAggregates {
  static constexpr Index grain = row_grain;
  static constexpr float least_share = 0.04F;  ///< Of what holds the node in all.

  Couplings couplings;
  const int* of_node;
  Smoothing smoothing;
  int* chosen;
  Index* counts;

  FF_HD void operator()(Index node) const {
    int* list = chosen + node * smoothing.width;
    const int own = list[0] = of_node[node];
    int count = own == no_aggregate ? 0 : 1;
    if (count == 1 && smoothing.width > 1) {
      NearAggregates near(couplings, of_node, node);
      float total = 0;
      FF_ALWAYS_UNROLL for (int i = 0; i < NearAggregates::room; ++i) total += near.strengths[i];
      while (count < smoothing.width) {
        const auto choice = near.take_strongest();
        if (!(choice.strength > least_share * total)) break;
        if (choice.aggregate != own) list[count++] = choice.aggregate;
      }
    }
    counts[node] = count;
  }
};

/// An item for each of a row's places.
template <int kFine, int kCoarse>
struct SmoothEntry {
  static constexpr Index grain = row_grain;
  using Entry = Block<kFine, kCoarse>;

  MatrixView matrix;
  const double* inverse;
  const std::uint8_t* fixed;
  const double* near_null;
  const int* of_node;
  const int* chosen;
  Smoothing smoothing;
  const Index* starts;
  int* columns;
  double* values;

  FF_HD void operator()(Index item) const {
    const Index node = item / smoothing.width;
    const int* list = chosen + node * smoothing.width;
    const int place = static_cast<int>(item - node * smoothing.width);
    const int count = static_cast<int>(starts[node + 1] - starts[node]);
    if (place >= count) return;

    Entry force{};
    for (Index entry = matrix.starts[node]; entry < matrix.starts[node + 1]; ++entry) {
      const int other = matrix.columns[entry];
      if (place == 0 ? is_among(of_node[other], list + 1, count - 1) : of_node[other] != list[place]) continue;
      add_product<kFine, kFine, kCoarse>(force.values, matrix.values.data() + entry * kFine * kFine,
                                         vectors_at(other).values);
    }
    const auto k = Block<kFine, kFine>::at(inverse, node);
    Entry result = place == 0 ? vectors_at(node) : Entry{};
    result.add(-smoothing.weight, k.transposed() * (k * force));
    FF_UNROLL for (int i = 0; i < Entry::size; ++i) {
      if ((fixed[node] >> i / kCoarse & 1) != 0) result.values[i] = 0;
    }

    Index to = starts[node];
    for (int i = 0; i < count; ++i) to += list[i] < list[place] ? 1 : 0;
    columns[to] = list[place];
    result.put(values, to);
  }

  [[nodiscard]] FF_HD Entry vectors_at(Index node) const {
    return near_null == nullptr ? Entry::identity() : Entry::at(near_null, node);
  }

  FF_HD static bool is_among(int aggregate, const int* list, int count) {
    bool found = false;
    for (int i = 0; i < count; ++i) found |= list[i] == aggregate;
    return found;
  }
};

/// An item for each coarse unknown: its row of its aggregate's Gram matrix.
template <int kFine, int kCoarse>
struct SumGramRow {
  static constexpr Index grain = row_grain / 8;

  MatrixView restriction;
  const double* magnitudes;
  double* grams;

  FF_HD void operator()(Index unknown) const {
    const Index aggregate = unknown / kCoarse;
    Block<kCoarse, 1> sum{};
    for (Index entry = restriction.starts[aggregate]; entry < restriction.starts[aggregate + 1]; ++entry) {
      auto weighted = Block<kFine, 1>::at(restriction.values.data(), entry * kCoarse + unknown % kCoarse);
      const double* weights = magnitudes + Index{restriction.columns[entry]} * kFine;
      FF_ALWAYS_UNROLL for (int i = 0; i < kFine; ++i) weighted(i, 0) *= weights[i];
      add_product<kCoarse, kFine, 1>(sum.values, restriction.values.data() + entry * kCoarse * kFine, weighted.values);
    }
    sum.put(grams, unknown);
  }
};

/// Turns the Gram matrix into the inverse of its factor. The factor holds the coarse near-null vectors.
template <int kSize>
struct FactorGram {
  static constexpr Index grain = row_grain;

  double* grams;
  double* near_null;

  FF_HD void operator()(Index aggregate) const {
    const auto gram = Block<kSize, kSize>::at(grams, aggregate);
    Block<kSize, 1> floors;
    FF_UNROLL for (int i = 0; i < kSize; ++i) floors(i, 0) = negligible_pivot * gram(i, i);
    const Cholesky<kSize> factors(gram, floors);
    factors.inverse.put(grams, aggregate);
    factors.upper.put(near_null, aggregate);
  }
};

template <int kFine, int kCoarse>
struct NormaliseEntry {
  static constexpr Index grain = row_grain;

  const double* inverses;
  const int* columns;
  double* values;

  FF_HD void operator()(Index entry) const {
    const auto inverse = Block<kCoarse, kCoarse>::at(inverses, columns[entry]);
    (Block<kFine, kCoarse>::at(values, entry) * inverse.transposed()).put(values, entry);
  }
};

struct SpreadRow {
  static constexpr Index grain = row_grain;

  MatrixView prolongation;
  int node_size;
  const std::uint8_t* fine_fixed;
  const std::uint8_t* coarse_fixed;
  double* values;

  FF_HD void operator()(Index node) const {
    for (Index entry = prolongation.starts[node]; entry < prolongation.starts[node + 1]; ++entry) {
      const int fixed = fine_fixed[node] | (coarse_fixed == nullptr ? 0 : coarse_fixed[prolongation.columns[entry]]);
      double* to = values + entry * node_size * node_size;
      for (int i = 0; i < node_size; ++i) {
        for (int j = 0; j < node_size; ++j) *to++ = i == j && (fixed >> i & 1) == 0 ? prolongation.values[entry] : 0;
      }
    }
  }
};

struct RigidBodyModes {
  static constexpr Index grain = row_grain;

  const double* points;
  double* modes;

  /// About the first point, since a model may lie far from the origin.
  FF_HD void operator()(Index node) const {
    auto motions = Block<3, 6>::identity();
    FF_UNROLL for (int axis = 0; axis < 3; ++axis) {
      const double arm = points[3 * node + axis] - points[axis];
      motions(next_axis(axis), 3 + next_axis(axis, 2)) = arm;
      motions(next_axis(axis, 2), 3 + next_axis(axis)) = -arm;
    }
    motions.put(modes, node);
  }
};

}  // namespace fieldfare::solvers::multigrid

// Groups strongly coupled nodes into aggregates, the nodes of the next level. Their roots are a maximal set of nodes
// more than two strong couplings apart (Bell, Dalton and Olson, 2012). No kernel reads what it writes for another node,
// so the result does not depend on the order of work.
#pragma once

#include "fieldfare/solvers/multigrid/scaling.hpp"
#include "fieldfare/solvers/multigrid/scramble.hpp"

namespace fieldfare::solvers::multigrid {

struct Couplings {
  /// A number for each entry of the scaled matrix: the more negative, the more its two nodes move together.
  CsrView<const float> matrix;
  /// Of the first near-null vector at each node, scaled as the matrix is. It is large in a stiff material, so a stiff
  /// node can hold a soft one though their coupling is weak.
  const double* amplitudes;
};

/// For a scaled matrix of blocks. One of single numbers is its own couplings.
[[nodiscard]] Buffer<float> block_couplings(Stream& stream, CsrView<const float> scaled);

/// An empty `near_null` stands for identity blocks.
[[nodiscard]] Buffer<double> amplitudes_of(Stream& stream, const Scaling& scaling, const Buffer<double>& near_null);

inline constexpr int no_aggregate = -1;

struct Aggregates {
  int count = 0;
  Buffer<int> of_node;  ///< A node that is coupled to no other has none.
};

[[nodiscard]] Aggregates aggregate(Stream& stream, const Couplings& couplings);

struct CoupleBlock {
  static constexpr Index grain = row_grain;

  CsrView<const float> scaled;
  float* couplings;

  FF_HD void operator()(Index entry) const {
    float square = 0;
    for (int i = 0; i < scaled.shape.block.size(); ++i) square += scaled.block_at(entry)[i] * scaled.block_at(entry)[i];
    couplings[entry] = -std::sqrt(square);
  }
};

struct FindAmplitude {
  static constexpr Index grain = row_grain;

  Index node_size;
  const double* upper;
  const double* near_null;
  int vectors;
  double* amplitudes;

  FF_HD void operator()(Index node) const {
    double square = 0;
    for (Index row = node * node_size; row < (node + 1) * node_size; ++row) {
      double sum = near_null == nullptr ? upper[row * node_size] : 0;
      for (Index i = 0; near_null != nullptr && i < node_size; ++i) {
        sum += upper[row * node_size + i] * near_null[(node * node_size + i) * vectors];
      }
      square += sum * sum;
    }
    amplitudes[node] = std::sqrt(square);
  }
};

struct FindStrongest {
  static constexpr Index grain = row_grain;

  CsrView<const float> couplings;
  float* strongest;

  FF_HD void operator()(Index node) const {
    float most = 0;
    for (Index entry = couplings.starts[node]; entry < couplings.starts[node + 1]; ++entry) {
      const float strength = couplings.columns[entry] == node ? 0 : -couplings.values[entry];
      most = strength > most ? strength : most;
    }
    strongest[node] = most;
  }
};

/// Each node's strong neighbours, at the start of its row's room.
struct StrongGraph {
  const Index* starts;
  int* degrees;
  int* neighbours;

  /// Over the node and its neighbours.
  template <class T>
  [[nodiscard]] FF_HD T largest_near(Index node, const T* values) const {
    T largest = values[node];
    const int* list = neighbours + starts[node];
    for (int i = 0; i < degrees[node]; ++i) largest = values[list[i]] > largest ? values[list[i]] : largest;
    return largest;
  }
};

/// A node's claim to be a root. Between these two it is undecided, and its claim is like no other.
inline constexpr unsigned not_root = 0, is_root = ~0U;

struct ListStrong {
  static constexpr Index grain = row_grain;

  CsrView<const float> couplings;
  const float* strongest;
  float share;
  StrongGraph graph;
  unsigned* claims;
  unsigned* best_near;

  FF_HD void operator()(Index node) const {
    int* list = graph.neighbours + couplings.starts[node];
    int degree = 0;
    const float own = strongest[node];
    for (Index entry = couplings.starts[node]; entry < couplings.starts[node + 1]; ++entry) {
      const int other = couplings.columns[entry];
      const float strength = -couplings.values[entry];
      list[degree] = other;
      degree += other != node && strength > 0 && strength * strength >= share * share * own * strongest[other] ? 1 : 0;
    }
    graph.degrees[node] = degree;
    best_near[node] = claims[node] = degree > 0 ? scrambled(node) + 1 : not_root;
  }
};

struct SpreadClaims {
  static constexpr Index grain = row_grain;

  StrongGraph graph;
  const unsigned* claims;
  unsigned* best_near;

  FF_HD void operator()(Index node) const {
    if (best_near[node] != not_root && best_near[node] != is_root) best_near[node] = graph.largest_near(node, claims);
  }
};

/// Gives 1 for a node that is still undecided.
struct DecideClaim {
  StrongGraph graph;
  const unsigned* best_near;
  unsigned* claims;

  FF_HD int operator()(Index node) const {
    const unsigned claim = claims[node];
    if (claim == not_root || claim == is_root) return 0;
    const unsigned best = graph.largest_near(node, best_near);
    if (best != claim && best != is_root) return 1;
    claims[node] = best == claim ? is_root : not_root;
    return 0;
  }
};

struct MarkRoot {
  static constexpr Index grain = 8 * row_grain;

  const unsigned* claims;
  int* marks;

  FF_HD void operator()(Index node) const { marks[node] = claims[node] == is_root ? 1 : 0; }
};

struct JoinRoot {
  static constexpr Index grain = row_grain;

  StrongGraph graph;
  const unsigned* claims;
  const int* roots_before;
  int* aggregates;

  FF_HD void operator()(Index node) const {
    Index root = node;
    const int* list = graph.neighbours + graph.starts[node];
    for (int i = 0; i < graph.degrees[node] && claims[root] != is_root; ++i) root = list[i];
    aggregates[node] = claims[root] == is_root ? roots_before[root] : no_aggregate;
  }
};

/// The aggregates among a node's neighbours, with how much each holds it. Where there are too many, the
/// weakest make room. Fixed indices keep it in a GPU's registers.
struct NearAggregates {
  static constexpr int room = 8;
  int aggregates[room];
  float strengths[room];

  FF_HD NearAggregates(const Couplings& couplings, const int* of_node, Index node) {
    FF_ALWAYS_UNROLL for (int i = 0; i < room; ++i) {
      aggregates[i] = no_aggregate;
      strengths[i] = 0;
    }
    const auto& [matrix, amplitudes] = couplings;
    const double scale = amplitudes[node] > 0 ? 1 / amplitudes[node] : 0;
    for (Index entry = matrix.starts[node]; entry < matrix.starts[node + 1]; ++entry) {
      const int other = matrix.columns[entry];
      if (other == node || matrix.values[entry] >= 0 || of_node[other] == no_aggregate) continue;
      add(of_node[other], -matrix.values[entry] * static_cast<float>(scale * amplitudes[other]));
    }
  }

  FF_HD void add(int aggregate, float strength) {
    bool is_known = false;
    FF_ALWAYS_UNROLL for (int i = 0; i < room; ++i) {
      strengths[i] += aggregates[i] == aggregate ? strength : 0;
      is_known = is_known || aggregates[i] == aggregate;
    }
    if (is_known) return;
    // Each place keeps the stronger and passes on the weaker.
    FF_ALWAYS_UNROLL for (int i = 0; i < room; ++i) {
      const bool displaces = strength > strengths[i];
      const int passed = displaces ? aggregates[i] : aggregate;
      const float passed_strength = displaces ? strengths[i] : strength;
      aggregates[i] = displaces ? aggregate : aggregates[i];
      strengths[i] = displaces ? strength : strengths[i];
      aggregate = passed;
      strength = passed_strength;
    }
  }

  struct Choice {
    int aggregate = no_aggregate;
    float strength = 0;
  };

  FF_HD Choice take_strongest() {
    Choice best;
    FF_ALWAYS_UNROLL for (int i = 0; i < room; ++i) {
      if (strengths[i] > best.strength) best = {aggregates[i], strengths[i]};
    }
    FF_ALWAYS_UNROLL for (int i = 0; i < room; ++i) strengths[i] = aggregates[i] == best.aggregate ? 0 : strengths[i];
    return best;
  }
};

/// A node without an aggregate joins the one that holds it most.
struct JoinNeighbours {
  static constexpr Index grain = row_grain;

  Couplings couplings;
  const int* before;
  int* after;

  FF_HD void operator()(Index node) const {
    const bool is_free = before[node] == no_aggregate;
    after[node] = is_free ? NearAggregates(couplings, before, node).take_strongest().aggregate : before[node];
  }
};

}  // namespace fieldfare::solvers::multigrid

#include "fieldfare/solvers/multigrid/aggregation.hpp"

#include "fieldfare/device/reduce.hpp"
#include "fieldfare/device/scan.hpp"

namespace fieldfare::solvers::multigrid {
namespace {

/// A coupling is strong if it reaches this share of the strongest ones at its two ends, in geometric mean.
constexpr float strong_share = 0.25F;

/// Each root with its strong neighbours.
Aggregates cores_of(Stream& stream, CsrView<const float> couplings) {
  const Index nodes = couplings.shape.block_rows;
  Buffer<float> strongest(stream, nodes, unset);
  for_each(stream, nodes, FindStrongest{couplings, strongest.data()});
  Buffer<int> degrees(stream, nodes, unset), neighbours(stream, couplings.entries(), unset);
  const StrongGraph graph{couplings.starts.data(), degrees.data(), neighbours.data()};
  Buffer<unsigned> claims(stream, nodes, unset), best_near(stream, nodes, unset);
  for_each(stream, nodes,
           ListStrong{couplings, strongest.data(), strong_share, graph, claims.data(), best_near.data()});
  do {
    for_each(stream, nodes, SpreadClaims{graph, claims.data(), best_near.data()});
  } while (max_each(stream, nodes, DecideClaim{graph, best_near.data(), claims.data()}) > 0);

  Buffer<int> roots_before(stream, nodes + 1, unset);
  for_each(stream, nodes, MarkRoot{claims.data(), roots_before.data()});
  Aggregates cores{scan_to_total(stream, roots_before.view()), {stream, nodes, unset}};
  for_each(stream, nodes, JoinRoot{graph, claims.data(), roots_before.data(), cores.of_node.data()});
  return cores;
}

}  // namespace

Buffer<float> block_couplings(Stream& stream, CsrView<const float> scaled) {
  Buffer<float> couplings(stream, scaled.entries(), unset);
  for_each(stream, scaled.entries(), CoupleBlock{scaled, couplings.data()});
  return couplings;
}

Buffer<double> amplitudes_of(Stream& stream, const Scaling& scaling, const Buffer<double>& near_null) {
  Buffer<double> amplitudes(stream, scaling.nodes(), unset);
  for_each(stream, scaling.nodes(),
           FindAmplitude{scaling.node_size, scaling.upper.data(), near_null.data(), near_null_count(scaling, near_null),
                         amplitudes.data()});
  return amplitudes;
}

Aggregates aggregate(Stream& stream, const Couplings& couplings) {
  const Index nodes = couplings.matrix.shape.block_rows;
  Aggregates aggregates = cores_of(stream, couplings.matrix);
  // The first round takes every node with a strong coupling. The others take those that hang on them.
  Buffer<int> next(stream, nodes, unset);
  for (int round = 0; round < 3; ++round) {
    for_each(stream, nodes, JoinNeighbours{couplings, aggregates.of_node.data(), next.data()});
    std::swap(aggregates.of_node, next);
  }
  return aggregates;
}

}  // namespace fieldfare::solvers::multigrid

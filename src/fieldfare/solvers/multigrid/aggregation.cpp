#include "fieldfare/solvers/multigrid/aggregation.hpp"

#include "fieldfare/device/reduce.hpp"
#include "fieldfare/device/scan.hpp"

namespace fieldfare::solvers::multigrid {
namespace {

/// Each root with its strong neighbours.
Aggregates cores_of(Stream& stream, Couplings couplings, const Buffer<float>& strongest, float strong_share) {
  const Index nodes = couplings.shape.block_rows;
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

Aggregates aggregate(Stream& stream, Couplings couplings, float strong_share) {
  const Index nodes = couplings.shape.block_rows;
  Buffer<float> strongest(stream, nodes, unset);
  for_each(stream, nodes, FindStrongest{couplings, strongest.data()});
  Aggregates aggregates = cores_of(stream, couplings, strongest, strong_share);

  // A node that hangs on one without an aggregate waits for that to choose first.
  Buffer<int> next(stream, nodes, unset);
  for (const float share : {0.5F, 0.5F, 0.0F, 0.0F}) {
    for_each(stream, nodes, JoinNeighbours{couplings, strongest.data(), share, aggregates.of_node.data(), next.data()});
    std::swap(aggregates.of_node, next);
  }
  return aggregates;
}

}  // namespace fieldfare::solvers::multigrid

#include "fieldfare/solvers/multigrid/patches.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "fieldfare/device/launch.hpp"
#include "fieldfare/device/scan.hpp"
#include "fieldfare/kernels/inverse/inverse.hpp"
#include "fieldfare/solvers/multigrid/aggregation.hpp"

namespace fieldfare::solvers::multigrid {
namespace {

constexpr float stuck_squares = 1.7F;
constexpr int most_patch_unknowns = 128;

struct StuckNodes {
  int count = 0;
  Buffer<int> before;  ///< For each node, and one more.
};

/// Where there are many, only the worst, so that patches stay cheaper than a sweep.
StuckNodes stuck_nodes(Stream& stream, CsrView<const float> couplings, int node_size) {
  const Index nodes = couplings.shape.block_rows;
  Buffer<float> squares(stream, nodes, unset);
  for_each(stream, nodes, SumSquares{couplings, squares.data()});
  StuckNodes stuck{.before = {stream, nodes + 1, unset}};
  float limit = stuck_squares * static_cast<float>(node_size);
  do {
    for_each(stream, nodes, MarkStuck{squares.data(), limit, stuck.before.data()});
    stuck.count = scan_to_total(stream, stuck.before.view());
    limit *= 1.1F;
  } while (stuck.count > nodes / 6);
  return stuck;
}

/// The stuck nodes, one aggregate of them after another.
struct Clusters {
  std::vector<int> starts, nodes;
};

Clusters clusters_of(Stream& stream, CsrView<const float> couplings, const StuckNodes& stuck) {
  Buffer<int> nodes(stream, stuck.count, unset);
  Buffer<double> amplitudes(stream, stuck.count, unset);
  CsrMatrix<float> among{{stuck.count, stuck.count}, {stream, stuck.count + 1, unset}};
  CoupleStuck couple{couplings, stuck.before.data(), nodes.data(), amplitudes.data(), among.starts.data()};
  for_each(stream, couplings.shape.block_rows, couple);
  const Index entries = scan_to_total(stream, among.starts.view());
  among.columns = {stream, entries, unset};
  among.values = {stream, entries, unset};
  couple.columns = among.columns.data();
  couple.values = among.values.data();
  for_each(stream, couplings.shape.block_rows, couple);
  const Aggregates aggregates = aggregate(stream, {among, amplitudes.data()});

  const std::vector<int> of_node = to_host(aggregates.of_node), numbers = to_host(nodes);
  Clusters clusters{std::vector<int>(aggregates.count + 1)};
  for (const int cluster : of_node) {
    if (cluster != no_aggregate) ++clusters.starts[cluster];
  }
  std::partial_sum(clusters.starts.begin(), clusters.starts.end(), clusters.starts.begin());
  clusters.nodes.resize(clusters.starts.back());
  for (int i = stuck.count - 1; i >= 0; --i) {
    if (of_node[i] != no_aggregate) clusters.nodes[--clusters.starts[of_node[i]]] = numbers[i];
  }
  return clusters;
}

}  // namespace

Patches::Patches(Stream& stream, MatrixView matrix, const Scaling& scaling, CsrView<const float> couplings)
    : node_size_(scaling.node_size) {
  const StuckNodes stuck = stuck_nodes(stream, couplings, node_size_);
  if (stuck.count < 2) return;
  const Clusters clusters = clusters_of(stream, couplings, stuck);
  if (clusters.nodes.empty()) return;

  std::vector<PatchMember> members;
  std::vector<Index> orders;
  Index offset = 0;
  for (const int end : clusters.starts) {
    while (std::ssize(members) < end) {
      const int first = static_cast<int>(members.size());
      const int size = std::min(end - first, most_patch_unknowns / node_size_);
      for (int i = first; i < first + size; ++i) members.push_back({clusters.nodes[i], first, size, offset});
      orders.push_back(Index{size} * node_size_);
      offset += orders.back() * orders.back();
    }
  }
  members_ = {stream, members};
  inverses_ = {stream, offset, unset};
  for_each(stream, unknowns(), FillPatch{{matrix, scaling.inverse.data()}, members_.data(), inverses_.data()});
  Buffer<kernels::InverseReport> reports(stream, std::ssize(orders), unset);
  kernels::invert_batch<double>(stream, kernels::MixedBatch(stream, orders), inverses_.view(), inverses_.view(),
                                reports.view());
}

void Patches::correct(Stream& stream, Span<const float> residual, Span<float> x, int count) const {
  if (unknowns() == 0) return;
  for_each(stream, unknowns() * count,
           SolvePatch{node_size_, count, members_.data(), inverses_.data(), residual.data(), x.data()});
}

}  // namespace fieldfare::solvers::multigrid

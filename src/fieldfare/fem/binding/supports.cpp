#include "fieldfare/fem/binding/supports.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <numeric>
#include <tuple>

#include "fieldfare/base/disjoint_sets.hpp"
#include "fieldfare/base/text.hpp"

// Each piece is taken as rigid, with three translations and three rotations. A support or a joint is a linear condition
// on those, and the free motions are the null space of the conditions' Gram matrix.

namespace fieldfare::fem {
namespace {

constexpr int rigid_motions = 6;

/// How far each of a piece's rigid motions moves one point along one axis.
using Condition = std::array<double, rigid_motions>;

class Gram {
 public:
  explicit Gram(int pieces = 1) : size_(Index{rigid_motions} * pieces), entries_(size_ * size_) {}

  void add(int row_piece, const Condition& row, int column_piece, const Condition& column, double sign = 1) {
    for (int i = 0; i < rigid_motions; ++i) {
      for (int j = 0; j < rigid_motions; ++j)
        at(row_piece * rigid_motions + i, column_piece * rigid_motions + j) += sign * row[i] * column[j];
    }
  }

  void add(int piece, const Gram& own) {
    for (int i = 0; i < rigid_motions; ++i) {
      for (int j = 0; j < rigid_motions; ++j)
        at(piece * rigid_motions + i, piece * rigid_motions + j) += own.entries_[i * rigid_motions + j];
    }
  }

  /// The motions that are left without a pivot, by Cholesky's method. Each is free, given the right mix of those with
  /// pivots. Translations go first, so that a turn about any point counts as a turn.
  [[nodiscard]] std::vector<int> free_motions() const {
    // Supports that lie within a millionth of the model's size of a line do not stop a turn about it.
    constexpr double least_pivot = 1e-12;
    Gram rest = *this;
    std::vector<int> left(size_);
    std::ranges::iota(left, 0);
    double scale = 0;
    for (const int i : left) scale = std::max(scale, rest.at(i, i));
    const auto merit = [&](int i) {
      return std::tuple{rest.at(i, i) > least_pivot * scale, size_ == rigid_motions && i < 3, rest.at(i, i)};
    };
    while (!left.empty()) {
      const int pivot = std::ranges::max(left, {}, merit);
      if (!std::get<0>(merit(pivot))) break;
      std::erase(left, pivot);
      for (const int i : left) {
        const double factor = rest.at(i, pivot) / rest.at(pivot, pivot);
        if (factor == 0) continue;
        for (const int j : left) rest.at(i, j) -= factor * rest.at(pivot, j);
      }
    }
    return left;
  }

 private:
  double& at(Index row, Index column) { return entries_[row * size_ + column]; }

  Index size_;
  std::vector<double> entries_;
};

std::string describe_motions(const std::vector<int>& motions) {
  if (motions.size() == rigid_motions) return "has no support";
  std::array<std::vector<char>, 2> axes;
  for (const int motion : motions) axes[motion / 3].push_back("xyz"[motion % 3]);
  std::vector<std::string> ways;
  if (!axes[0].empty()) ways.push_back("slide along " + joined(axes[0], " and "));
  if (!axes[1].empty()) ways.push_back("turn about " + joined(axes[1], " and "));
  return "can " + joined(ways, ", and ");
}

class Linkage {
 public:
  explicit Linkage(const Problem& problem)
      : problem_(problem),
        joints_(joints_of(problem.stream, problem.topology)),
        grams_(problem.topology.pieces.size()) {}

  /// A vertex that pieces share is charged to one of them; its joint passes that on.
  void support(const Entities& where, const std::array<bool, 3>& axes) {
    Stream& stream = problem_.stream;
    const mesh::Topology& topology = problem_.topology;
    const std::vector<int> vertices = vertices_of(stream, topology, where);
    const std::vector<Vec3> points = gather(stream, topology.vertices, vertices);
    const std::vector<int> cells = gather(stream, topology.star_cells, gather(stream, topology.star_starts, vertices));
    for (std::size_t i = 0; const int piece : gather(stream, topology.cell_piece, cells)) pin(piece, points[i++], axes);
  }

  Freedom freedom() {
    Freedom freedom;
    for (const auto& [first, cluster] : loose_clusters()) {
      const std::vector<int> motions = gram_of(cluster).free_motions();
      if (freedom.motions == 0 && !motions.empty()) freedom.example = describe(cluster, motions);
      freedom.motions += static_cast<int>(motions.size());
    }
    return freedom;
  }

 private:
  [[nodiscard]] Condition condition(int piece, const Vec3& point, int axis) const {
    const Vec3& centre = problem_.topology.pieces[piece].point;
    const int b = next_axis(axis), c = next_axis(axis, 2);
    Condition row{};
    row[axis] = 1;
    row[3 + b] = (point[c] - centre[c]) / size_;
    row[3 + c] = (centre[b] - point[b]) / size_;
    return row;
  }

  void pin(int piece, const Vec3& point, const std::array<bool, 3>& axes = {true, true, true}) {
    for (int axis = 0; axis < 3; ++axis) {
      if (axes[axis]) grams_[piece].add(0, condition(piece, point, axis), 0, condition(piece, point, axis));
    }
  }

  /// A piece that is held turns its joints into supports, and they leave the list. Gives the others, by their joints.
  std::map<int, std::vector<int>> loose_clusters() {
    std::vector<bool> held(grams_.size());
    for (bool changed = true; changed;) {
      for (std::size_t piece = 0; piece < held.size(); ++piece)
        held[piece] = held[piece] || grams_[piece].free_motions().empty();
      changed = 0 < std::erase_if(joints_, [&](const Joint& joint) {
                  if (std::ranges::none_of(joint.pieces, [&](int piece) { return bool{held[piece]}; })) return false;
                  for (const int piece : joint.pieces) {
                    pin(piece, joint.at);
                    hinges_.emplace(piece, joint.at);
                  }
                  return true;
                });
    }
    DisjointSets linked(static_cast<int>(held.size()));
    for (const Joint& joint : joints_) {
      for (const int piece : joint.pieces) {
        linked.join(piece, joint.pieces[0]);
        hinges_.emplace(piece, joint.at);
      }
    }
    std::map<int, std::vector<int>> clusters;
    for (int piece = 0; piece < std::ssize(held); ++piece) {
      if (!held[piece]) clusters[linked.find(piece)].push_back(piece);
    }
    return clusters;
  }

  [[nodiscard]] Gram gram_of(const std::vector<int>& cluster) const {
    constexpr int most_pieces = 200;
    if (std::ssize(cluster) > most_pieces) {
      throw InputError(problem_.model.study.origin,
                       std::format("{} and {} other pieces meet only at edges and points.\nJoin them by faces.",
                                   problem_.describe_piece(cluster[0]), cluster.size() - 1));
    }
    const auto place = [&](int piece) {
      return static_cast<int>(std::ranges::lower_bound(cluster, piece) - cluster.begin());
    };
    Gram gram(static_cast<int>(cluster.size()));
    for (const int piece : cluster) gram.add(place(piece), grams_[piece]);
    for (const Joint& joint : joints_) {
      if (!std::ranges::binary_search(cluster, joint.pieces[0])) continue;
      for (const int other : joint.pieces | std::views::drop(1)) {
        for (int axis = 0; axis < 3; ++axis) {
          for (const int a : {joint.pieces[0], other}) {
            for (const int b : {joint.pieces[0], other})
              gram.add(place(a), condition(a, joint.at, axis), place(b), condition(b, joint.at, axis), a == b ? 1 : -1);
          }
        }
      }
    }
    return gram;
  }

  [[nodiscard]] std::string describe(const std::vector<int>& cluster, const std::vector<int>& motions) const {
    const int piece = cluster[motions.back() / rigid_motions];
    const auto hinge = hinges_.find(piece);
    if (hinge == hinges_.end()) return problem_.describe_piece(piece) + ' ' + describe_motions(motions);
    return std::format(
        "{} can turn as on a hinge, since it meets its neighbour only along an edge or at a point, at {}",
        problem_.describe_piece(piece), problem_.mesh.unit.describe(hinge->second));
  }

  const Problem& problem_;
  double size_ = problem_.size();
  std::vector<Joint> joints_;
  std::vector<Gram> grams_;     ///< Of each piece's own supports.
  std::map<int, Vec3> hinges_;  ///< One joint of each piece that has any.
};

}  // namespace

Freedom find_freedom(const Problem& problem, const std::vector<BoundBoundary>& boundaries) {
  Linkage linkage(problem);
  for (const auto& [boundary, where] : boundaries) {
    if (boundary.kind == BoundaryKind::fixed) linkage.support(where, boundary.axes);
  }
  return linkage.freedom();
}

}  // namespace fieldfare::fem

#include "fieldfare/solvers/multigrid/cycle.hpp"

#include <numbers>

#include "fieldfare/device/reduce.hpp"

namespace fieldfare::solvers::multigrid {
namespace {

/// The sweeps of one level on one right side. Each is a single pass over the matrix.
class Sweeper {
 public:
  Sweeper(Stream& stream, const Level& level, int count, Span<const float> b, Span<float> x, Span<float> spare)
      : stream_(stream), level_(level), count_(count), b_(b), x_(x), spare_(spare) {}

  /// From zero, where the first sweep gives a multiple of b, which need not be stored.
  void smooth_before() {
    const std::vector<float>& w = level_.weights;
    solution_ = b_;
    factor_ = w[0];
    for (std::size_t i = 1; i < w.size(); ++i) sweep(w[i]);
  }

  void restrict_residual(Span<float> coarse) {
    level_.matrix.multiply(stream_, solution_, spare_, count_, {.alpha = -factor_, .beta = 1, .u = b_});
    level_.restriction.multiply(stream_, spare_, coarse, count_);
  }

  void correct(Span<const float> coarse) {
    level_.prolongation.multiply(stream_, coarse, spare_, count_, {.beta = factor_, .u = solution_});
    accept();
  }

  Span<const float> smooth_after() {
    for (const float weight : level_.weights) sweep(weight);
    return solution_;
  }

 private:
  void sweep(float weight) {
    level_.matrix.multiply(stream_, solution_, spare_, count_,
                           {.alpha = -weight * factor_, .beta = weight, .u = b_, .gamma = factor_, .v = solution_});
    accept();
  }

  void accept() {
    std::swap(x_, spare_);
    solution_ = x_;
    factor_ = 1;
  }

  Stream& stream_;
  const Level& level_;
  int count_;
  Span<const float> b_;
  Span<float> x_, spare_;
  Span<const float> solution_;  ///< Times the factor.
  float factor_ = 1;
};

}  // namespace

std::vector<float> chebyshev_weights(int sweeps, double radius) {
  const double high = 1.1 * radius;
  const double low = high / (sweeps * (sweeps + 2));
  std::vector<float> weights(sweeps);
  for (int i = 0; i < sweeps; ++i) {
    const double root = (high + low) / 2 + (high - low) / 2 * std::cos(std::numbers::pi * (i + 0.5) / sweeps);
    weights[i] = static_cast<float>(1 / root);
  }
  return weights;
}

Cycle::Cycle(Stream& stream, const Scaling& scaling)
    : node_size_(scaling.node_size),
      size_(scaling.magnitudes.size()),
      unit_(scaling.largest_inverse > 0 ? scaling.largest_inverse : 1),
      inverse_(stream, scaling.inverse.size(), unset) {
  for_each(stream, inverse_.size(), RoundScaling{scaling.inverse.data(), 1 / unit_, inverse_.data()});
}

void Cycle::add(Level level) { levels_.push_back(std::move(level)); }

void Cycle::end_with(DenseInverse inverse) { dense_ = std::move(inverse); }

void Cycle::reserve(Stream& stream, int count) {
  if (largest_.size() >= count) return;
  largest_ = {};
  vectors_.clear();
  for (std::size_t depth = 0; depth <= levels_.size(); ++depth) {
    const Index size = count * (depth == 0 ? size_ : levels_[depth - 1].prolongation.columns());
    vectors_.push_back({{stream, size, unset}, {stream, size, unset}, {stream, size, unset}});
  }
  largest_ = {stream, count, unset};
}

void Cycle::apply(Stream& stream, Span<const double> r, Span<double> z, int count) {
  if (size_ == 0) return;
  reserve(stream, count);
  const auto run = [&]<int kSize> {
    const FineNodes<kSize> nodes{inverse_.data(), count};
    max_each(stream, size_ / kSize, ScaledSize<kSize>{nodes, r.data()}, Span{largest_.data(), count});
    for_each(stream, r.size() / kSize, EnterCycle<kSize>{nodes, largest_.data(), r.data(), vectors_[0].b.data()});
    const Span<const float> x = descend(stream, 0, count);
    for_each(stream, r.size() / kSize, LeaveCycle<kSize>{nodes, largest_.data(), unit_, x.data(), z.data()});
  };
  node_size_ == 1 ? run.operator()<1>() : run.operator()<3>();
}

Span<const float> Cycle::descend(Stream& stream, std::size_t depth, int count) {
  const auto used = [&](Buffer<float>& all) { return Span{all.data(), all.size() / largest_.size() * count}; };
  auto& [b, x, spare] = vectors_[depth];
  if (depth == levels_.size()) {
    dense_->apply(stream, used(b), used(x), count);
    return used(x);
  }
  Sweeper sweeper(stream, levels_[depth], count, used(b), used(x), used(spare));
  sweeper.smooth_before();
  if (levels_[depth].prolongation.columns() > 0) {
    sweeper.restrict_residual(used(vectors_[depth + 1].b));
    sweeper.correct(descend(stream, depth + 1, count));
  }
  return sweeper.smooth_after();
}

}  // namespace fieldfare::solvers::multigrid

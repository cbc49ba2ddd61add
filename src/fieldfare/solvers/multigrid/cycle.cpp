#include "fieldfare/solvers/multigrid/cycle.hpp"

#include <numbers>

#include "fieldfare/device/reduce.hpp"

namespace fieldfare::solvers::multigrid {
namespace {

/// The work of one level on one right side. Each sweep is a single pass over the matrix.
class Sweeper {
 public:
  Sweeper(Stream& stream, const Level& level, int count, Span<const float> b, Span<float> x, Span<float> spare)
      : stream_(stream), level_(level), count_(count), b_(b), x_(x), spare_(spare) {}

  /// From zero, so the first two sweeps are one pass. Gives the residual.
  Span<const float> smooth_before() {
    const std::vector<float>& w = level_.weights;
    level_.matrix.multiply(stream_, b_, x_, count_, {.alpha = -w[0] * w[1], .beta = w[0] + w[1], .u = b_});
    for (std::size_t i = 2; i < w.size(); ++i) sweep(w[i]);
    level_.matrix.multiply(stream_, x_, spare_, count_, {.alpha = -1, .beta = 1, .u = b_});
    level_.patches.correct(stream_, spare_, x_, count_);
    return spare_;
  }

  void correct(Span<const float> coarse) {
    level_.prolongation.multiply(stream_, coarse, x_, count_, {.beta = 1, .u = x_});
  }

  Span<const float> smooth_after() {
    for (const float weight : level_.weights) sweep(weight);
    return x_;
  }

 private:
  void sweep(float weight) {
    level_.matrix.multiply(stream_, x_, spare_, count_,
                           {.alpha = -weight, .beta = weight, .u = b_, .gamma = 1, .v = x_});
    std::swap(x_, spare_);
  }

  Stream& stream_;
  const Level& level_;
  int count_;
  Span<const float> b_;
  Span<float> x_, spare_;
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

void Cycle::add(Level level) {
  FF_ASSERT(level.weights.size() >= 2);
  levels_.push_back(std::move(level));
}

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
  const Span<const float> residual = sweeper.smooth_before();
  if (levels_[depth].prolongation.columns() > 0) {
    levels_[depth].restriction.multiply(stream, residual, used(vectors_[depth + 1].b), count);
    sweeper.correct(descend(stream, depth + 1, count));
  }
  return sweeper.smooth_after();
}

}  // namespace fieldfare::solvers::multigrid

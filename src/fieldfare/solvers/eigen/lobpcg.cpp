// The basis V = [X P] holds the Ritz vectors X and the last steps P, and is kept M-orthonormal by combinations chosen
// in the small space. The preconditioned residuals W are made M-orthonormal to it, and lose what depends on it. This is
// the scheme of Hetmaniuk and Lehoucq, and of Duersch, Shao, Yang and Gu.
#include "fieldfare/solvers/eigen/lobpcg.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "fieldfare/device/launch.hpp"
#include "fieldfare/kernels/require.hpp"
#include "fieldfare/solvers/eigen/block_kernels.hpp"
#include "fieldfare/solvers/eigen/tall_products.hpp"

namespace fieldfare::solvers {
namespace eigen {
namespace {

/// The residual that the first guard vector must reach, so that it is not on its way down among the wanted modes.
constexpr double guard_tolerance = 1e-2;
/// The largest residual that rounding may excuse, and the iterations in which one as small must halve.
constexpr double rounding_allowance = 1e-4;
constexpr int stuck_iterations = 50;
/// How often fresh residuals may belie the recurrences without improving on the last fresh ones.
constexpr int most_setbacks = 2;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// Ends a solve that has no modes to give.
struct Failure {
  Outcome outcome;
};

/// Room for some vectors, of which the first `count` are in use, without gaps.
class Block {
 public:
  Block(Stream& stream, Index rows, int room) : rows_(rows), memory_(stream, rows * room, unset) {}

  [[nodiscard]] int count() const { return count_; }
  Block& resize(int count) {
    FF_ASSERT(rows_ * count <= memory_.size());
    count_ = count;
    return *this;
  }
  [[nodiscard]] Span<double> span() { return {memory_.data(), rows_ * count_}; }
  [[nodiscard]] Vectors first(int few) { return {memory_.data(), few, count_}; }
  operator Vectors() { return first(count_); }

 private:
  Index rows_;
  int count_ = 0;
  Buffer<double> memory_;
};

class Lobpcg {
 public:
  Lobpcg(Stream& stream, const EigenProblem& problem, const EigenOptions& options)
      : stream_(stream),
        problem_(problem),
        options_(options),
        rows_(problem.stiffness.size()),
        block_size_(std::min<Index>(lobpcg_block_size(std::min<Index>(options.count, rows_)), rows_)),
        constraints_(problem.constraints.size() / rows_),
        products_(stream, rows_, std::max(2 * block_size_, constraints_)),
        y_(room(constraints_)),
        my_(room(constraints_)),
        v_(room(2 * block_size_)),
        kv_(room(2 * block_size_)),
        mv_(room(2 * block_size_)),
        spare_v_(room(2 * block_size_)),
        w_(room(block_size_)),
        kw_(room(block_size_)),
        mw_(room(block_size_)) {}

  EigenSolution solve() {
    orthonormalise_constraints();
    fill_with_noise(w_.resize(block_size_));
    extend_basis();
    if (values_.empty()) return {};
    calibrate_preconditioner();
    const Outcome outcome = converge();

    const int count = wanted();
    EigenSolution solution{outcome,
                           iterations_,
                           {values_.begin(), values_.begin() + count},
                           {residuals_.begin(), residuals_.begin() + count},
                           {stream_, rows_ * count, unset}};
    products_.combine({solution.vectors.data(), count, count}, {{v_.first(count), SmallMatrix::identity(count)}});
    return solution;
  }

  [[nodiscard]] int iterations() const { return iterations_; }

 private:
  [[nodiscard]] Block room(int vectors) const { return {stream_, rows_, vectors}; }
  [[nodiscard]] int ritz_count() const { return std::ssize(values_); }
  [[nodiscard]] int wanted() const { return std::min(options_.count, ritz_count()); }
  [[nodiscard]] double worst_residual() const {
    return *std::max_element(residuals_.begin(), residuals_.begin() + wanted());
  }
  [[nodiscard]] bool converged() const {
    return worst_residual() <= options_.tolerance &&
           (wanted() == ritz_count() || residuals_[wanted()] <= std::max(guard_tolerance, options_.tolerance));
  }

  /// Only fresh residuals decide: products with K and M drift in their recurrences, and locked vectors still move.
  Outcome converge() {
    precondition_residuals();
    double last_miss = infinity;
    for (int setbacks = 0; setbacks < most_setbacks;) {
      const std::optional<Outcome> interruption = iterate();
      if (interruption == Outcome::cancelled) return *interruption;
      const double promised = worst_residual() <= options_.tolerance ? 0 : 2 * worst_residual();
      refresh();
      precondition_residuals();
      if (converged()) return Outcome::converged;
      if (interruption) return *interruption;
      if (worst_residual() > std::max(promised, last_miss / 2)) ++setbacks;
      last_miss = std::min(last_miss, worst_residual());
    }
    return worst_residual() <= rounding_allowance ? Outcome::limited_by_rounding : Outcome::stagnated;
  }

  /// Until the recurrences converge or get stuck. Gives the reason if it stopped for another.
  std::optional<Outcome> iterate() {
    double least = infinity;
    for (int last_gain = iterations_; !converged();) {
      if (iterations_ >= options_.max_iterations) return Outcome::iteration_limit;
      const bool extended = extend_basis();
      precondition_residuals();
      ++iterations_;
      if (options_.progress && !options_.progress({iterations_, worst_residual()})) return Outcome::cancelled;
      if (worst_residual() < least / 2) {
        least = worst_residual();
        last_gain = iterations_;
      }
      if (!extended || (least <= rounding_allowance && iterations_ - last_gain > stuck_iterations)) break;
    }
    return std::nullopt;
  }

  /// W = T R for the active vectors. Locks those that have converged: they stay in the basis, but cost no more
  /// products.
  void precondition_residuals() {
    Block& r = kw_.resize(std::ssize(active_));
    const int count = ritz_count();
    products_.combine(r, {{kv_.first(count), SmallMatrix::identity(count).select_columns(active_)}});
    // This takes lambda M x from K x, and with it the rounding along X, which no step could remove.
    products_.subtract(r, {mv_.first(count), inner(v_.first(count), r)});
    const SmallMatrix energies = precondition(r);
    for (int j = 0; j < r.count(); ++j) {
      residuals_[active_[j]] = std::sqrt(std::abs(energies(j, j)) * calibration_ / values_[active_[j]]);
    }
    std::erase_if(active_, [&](int j) { return residuals_[j] <= options_.tolerance / 2; });
  }

  /// W = T R, for the part of R that the constraints do not hold. Gives R' W.
  SmallMatrix precondition(Block& r) {
    products_.subtract(r, {my_, inner(y_, r)});
    clear_fixed(r);
    apply(problem_.preconditioner, r, w_);
    return inner(r, w_);
  }

  /// Finds the factor that brings T nearest to the inverse of K, so that the tolerance does not depend on T's scale.
  void calibrate_preconditioner() {
    fill_with_noise(kw_.resize(1));
    const double energy = precondition(kw_)(0, 0);
    constrain(w_, mw_);
    apply(problem_.stiffness, w_, kw_);
    calibration_ = energy / inner(w_, kw_)(0, 0);
    if (!(calibration_ > 0 && calibration_ < infinity)) throw Failure{Outcome::indefinite};
  }

  /// The Rayleigh-Ritz step on [V W]. Says whether W brought anything new.
  bool extend_basis() {
    orthonormalise_w();
    apply(problem_.stiffness, w_, kw_);
    const SmallMatrix mass = symmetric_from_blocks(SmallMatrix::identity(v_.count()), inner(mv_, w_), inner(w_, mw_));
    const SmallMatrix stiffness = symmetric_from_blocks(v_stiffness_, inner(kv_, w_), inner(w_, kw_));
    rotate_basis(stiffness, mass);
    return w_.count() > 0;
  }

  /// Drops P, and makes the products of X afresh.
  void refresh() {
    const int count = ritz_count();
    products_.combine(w_.resize(count), {{v_.first(count), SmallMatrix::identity(count)}});
    v_.resize(0);
    kv_.resize(0);
    mv_.resize(0);
    v_stiffness_ = {};
    values_.clear();
    residuals_.clear();
    active_.clear();
    extend_basis();
    if (ritz_count() < count) throw Failure{Outcome::breakdown};
  }

  /// Makes W M-orthonormal, also to V and the constraints, and gives MW its products.
  void orthonormalise_w() {
    constrain(w_, mw_);
    const SmallMatrix along_v = remove(v_, mv_, w_), along_y = remove(y_, my_, w_);
    apply(problem_.mass, w_, mw_);
    const SmallMatrix combinations = independent_part(w_, mw_, {along_v, along_y});
    transform(w_, combinations, kw_);
    transform(mw_, combinations, kw_);
  }

  void orthonormalise_constraints() {
    stream_.copy(y_.resize(constraints_).span().data(), problem_.constraints.data(),
                 problem_.constraints.size() * Index{sizeof(double)});
    clear_fixed(y_);
    for (int round = 0; round < 2; ++round) {
      apply(problem_.mass, y_, my_);
      transform(y_, independent_part(y_, my_, {}), my_);
    }
    apply(problem_.mass, y_, my_);
  }

  /// The M-orthonormal combinations of vectors that have had some orthonormal parts removed.
  SmallMatrix independent_part(Block& vectors, Block& masses, std::initializer_list<SmallMatrix> removed) {
    const SmallMatrix gram = inner(vectors, masses);
    std::vector<double> squares(vectors.count());
    for (int j = 0; j < vectors.count(); ++j) {
      squares[j] = gram(j, j);
      for (const SmallMatrix& part : removed) {
        for (int i = 0; i < part.rows(); ++i) squares[j] += part(i, j) * part(i, j);
      }
      if (squares[j] < 0) throw Failure{Outcome::indefinite};
    }
    return orthonormalising(gram, squares);
  }

  /// Makes the new X and P from [V W], whose Gram matrices these are.
  void rotate_basis(const SmallMatrix& stiffness, const SmallMatrix& mass) {
    const std::optional<RitzPairs> pairs = solve_definite_pencil(stiffness, mass);
    if (!pairs) throw Failure{Outcome::indefinite};
    const int order = mass.rows(), count = std::min(order, block_size_);

    // P is what the other Ritz vectors hold of the old active ones.
    const SmallMatrix others = pairs->vectors.block(0, count, order, order - count);
    const SmallMatrix steps = orthonormal_columns(others.transposed() * mass.select_columns(active_));
    SmallMatrix chosen(order, count + steps.columns());  // In terms of the Ritz vectors.
    chosen.set_block(0, 0, SmallMatrix::identity(count));
    chosen.set_block(count, count, steps);
    v_stiffness_ = chosen.transposed() * SmallMatrix::diagonal(pairs->values) * chosen;

    const SmallMatrix weights = pairs->vectors * chosen;
    const SmallMatrix of_v = weights.block(0, 0, v_.count(), weights.columns());
    const SmallMatrix of_w = weights.block(v_.count(), 0, w_.count(), weights.columns());
    for (const auto& [basis, addition] : {std::pair(&v_, &w_), {&kv_, &kw_}, {&mv_, &mw_}}) {
      products_.combine(spare_v_.resize(weights.columns()), {{*basis, of_v}, {*addition, of_w}});
      std::swap(*basis, spare_v_);
    }
    for (int j = ritz_count(); j < count; ++j) active_.push_back(j);
    values_.assign(pairs->values.begin(), pairs->values.begin() + count);
    residuals_.resize(count, infinity);
  }

  void constrain(Block& vectors, Block& scratch) {
    clear_fixed(vectors);
    if (problem_.projector != nullptr) {
      apply(*problem_.projector, vectors, scratch);
      std::swap(vectors, scratch);
      clear_fixed(vectors);
    }
    remove(y_, my_, vectors);
  }

  /// Takes from some vectors their parts along an M-orthonormal basis, and gives the weights of those.
  SmallMatrix remove(Block& basis, Block& masses, Block& vectors) {
    SmallMatrix weights = inner(masses, vectors);
    products_.subtract(vectors, {basis, weights});
    return weights;
  }

  void transform(Block& vectors, const SmallMatrix& weights, Block& scratch) {
    products_.combine(scratch.resize(weights.columns()), {{vectors, weights}});
    std::swap(vectors, scratch);
  }

  SmallMatrix inner(Vectors a, Vectors b) {
    SmallMatrix product = products_.inner(a, b);
    if (!product.is_finite()) throw Failure{Outcome::not_finite};
    return product;
  }

  void apply(const Operator<double>& map, Block& from, Block& to) {
    if (to.resize(from.count()).count() > 0) map.apply(stream_, from.span(), to.span(), from.count());
  }

  void clear_fixed(Block& vectors) {
    for_each(stream_, problem_.fixed.size(), ClearFixedRows{problem_.fixed, vectors.span().data(), vectors.count()});
  }

  void fill_with_noise(Block& vectors) {
    for_each(stream_, rows_, FillWithNoise{vectors.span().data(), vectors.count()});
  }

  Stream& stream_;
  const EigenProblem& problem_;
  const EigenOptions& options_;
  Index rows_;
  int block_size_, constraints_;
  TallProducts products_;
  Block y_, my_;  ///< The constraints.
  Block v_, kv_, mv_, spare_v_;
  Block w_, kw_, mw_;
  SmallMatrix v_stiffness_;  ///< V' K V
  std::vector<double> values_, residuals_;
  std::vector<int> active_;  ///< The columns of X that are not locked.
  double calibration_ = 1;
  int iterations_ = 0;
};

}  // namespace
}  // namespace eigen

EigenSolution lobpcg(Stream& stream, const EigenProblem& problem, const EigenOptions& options) {
  const Index rows = problem.stiffness.size();
  kernels::require(problem.mass.size() == rows && problem.preconditioner.size() == rows &&
                       (problem.projector == nullptr || problem.projector->size() == rows) &&
                       (problem.fixed.size() == 0 || problem.fixed.size() == rows) &&
                       problem.constraints.size() % std::max<Index>(rows, 1) == 0,
                   "The operators and arrays of an eigenproblem must all have the {} unknowns of its stiffness.", rows);
  kernels::require(options.count >= 0 && options.tolerance >= 0, "The count and the tolerance cannot be negative.");
  if (rows == 0 || options.count == 0) return {};
  eigen::Lobpcg solver(stream, problem, options);
  try {
    return solver.solve();
  } catch (const eigen::Failure& failure) {
    return {failure.outcome, solver.iterations()};
  }
}

// The guard vectors set the wanted modes apart from the rest of the spectrum, even if a cluster straddles the last.
// Sparse products take vectors best in fours.
int lobpcg_block_size(int count) { return divide_up(count + std::max(2, count / 5), 4) * 4; }

Index lobpcg_bytes(Index unknowns, int count, int constraints) {
  constexpr Index blocks = 11;  // Four of twice the width for V, and three for W.
  return unknowns * (blocks * lobpcg_block_size(count) + count + Index{2} * constraints) * Index{sizeof(double)};
}

}  // namespace fieldfare::solvers

#include "fieldfare/solvers/automatic/solve.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fieldfare/base/stopwatch.hpp"
#include "fieldfare/base/text.hpp"
#include "fieldfare/base/units.hpp"
#include "fieldfare/kernels/require.hpp"
#include "fieldfare/solvers/automatic/inspection.hpp"
#include "fieldfare/solvers/krylov.hpp"
#include "fieldfare/solvers/multigrid/blocks.hpp"
#include "fieldfare/solvers/multigrid/multigrid.hpp"
#include "fieldfare/solvers/scalars.hpp"
#include "fieldfare/solvers/sparse_operator.hpp"

namespace fieldfare::solvers {
namespace automatic {
namespace {

// Orders: up to which dense LU comes before all else, a direct solver comes before Jacobi's preconditioner, and dense
// LU stands in for a missing MUMPS.
constexpr Index tiny_order = 100, small_order = 10000, largest_dense_order = 20000;
/// The most asymmetry for which multigrid on the symmetric part beats the diagonal.
constexpr double mild_asymmetry = 0.1;
constexpr double doubtful_condition = 1e12, singular_condition = 0.1 / scalars::epsilon;
/// How far the residual of the balanced equations may exceed the tolerance, and the rounds that may go to mending it.
constexpr double balance_allowance = 100;
constexpr int most_corrections = 4;

struct Plan {
  LinearMethod method;
  bool multigrid = false;

  [[nodiscard]] std::string name() const {
    constexpr std::array names{"", "CG", "COCG", "GMRES", "BiCGStab"};
    if (method == LinearMethod::direct) return "the direct solver";
    return std::format("{} with {}", names[std::to_underlying(method)], multigrid ? "multigrid" : "Jacobi");
  }
};

[[noreturn]] void fail_as_singular(std::string_view evidence) {
  throw SolveError(
      std::format("the matrix is singular: {}.\nIs a boundary condition missing? If the equations are "
                  "consistent, --method cg or gmres may give one of their many solutions.",
                  evidence));
}

/// Brings the largest entry of each of some interleaved vectors near one, and gives the powers of two that did so.
template <class T>
std::vector<double> normalise(std::vector<T>& values, Index count, int threads) {
  constexpr int widest_exponent = 1000;
  const Index size = std::ssize(values);
  std::vector<double> scales(count);
  for (Index j = 0; j < count; ++j) {
    double largest = 0;
#pragma omp parallel for num_threads(threads) reduction(max : largest)
    for (Index at = j; at < size; at += count) largest = std::max(largest, magnitude(values[at]));
    const int exponent = largest > 0 ? std::clamp(std::ilogb(largest), -widest_exponent, widest_exponent) : 0;
    const double scale = scales[j] = std::ldexp(1.0, -exponent);
#pragma omp parallel for num_threads(threads)
    for (Index at = j; at < size; at += count) values[at] *= scale;
  }
  return scales;
}

template <class T>
class Attempts {
 public:
  Attempts(Stream& stream, HostCsr<T> matrix, std::vector<T> b, const LinearOptions& options)
      : stream_(stream),
        threads_(stream.device().threads()),
        options_(options),
        order_(matrix.shape.rows()),
        count_(std::ssize(b) / order_),
        a_(std::move(matrix)),
        b_(std::move(b)),
        a_scale_(normalise(a_.values, 1, threads_)[0]),
        b_scales_(normalise(b_, count_, threads_)),
        structure_(inspect(a_, threads_)) {
    if (structure_.free_sign < 0) negate();
  }

  LinearSolution<T> solve() {
    if (options_.method == LinearMethod::automatic || options_.method == LinearMethod::direct)
      refuse_if_plainly_singular();
    const std::vector<Plan> plans = choose_plans();
    for (auto plan = plans.begin(); plan != plans.end(); ++plan) {
      const bool direct_follows = std::ranges::contains(plan + 1, plans.end(), LinearMethod::direct, &Plan::method);
      if (plan->method == LinearMethod::direct ? try_direct() : try_iterating(*plan, direct_follows)) return finish();
    }
    throw SolveError(std::format("the system was not solved: {}.{}", joined(report_.given_up, "; "),
                                 options_.method == LinearMethod::automatic
                                     ? "\nThe matrix may be singular, or too ill-conditioned."
                                     : "\nTry --method auto."));
  }

 private:
  void negate() {
    for (T& value : a_.values) value = -value;
    for (T& value : structure_.diagonal) value = -value;
    a_scale_ = -a_scale_;
    structure_.free_sign = -structure_.free_sign;
    structure_.sign = -structure_.sign;
  }

  void refuse_if_plainly_singular() const {
    if (structure_.empty_row) fail_as_singular(std::format("row {} is all zeros", *structure_.empty_row + 1));
    if (structure_.rows_sum_to_zero) fail_as_singular("each of its rows sums to zero");
  }

  [[nodiscard]] std::vector<Plan> choose_plans() const {
    using enum LinearMethod;
    const bool multigrid = !kernels::is_complex<T> && structure_.free_sign > 0 && !structure_.empty_row &&
                           structure_.asymmetry <= mild_asymmetry;
    if (options_.method != automatic) return {{options_.method, multigrid && options_.method != cocg}};
    if (order_ <= tiny_order) return {{direct}};

    std::vector<Plan> plans;
    const bool maybe_definite = structure_.hermitian && structure_.sign > 0;
    if (maybe_definite || multigrid) plans.push_back({maybe_definite ? cg : bicgstab, multigrid});
    const Plan plain{structure_.symmetric ? cocg : bicgstab};
    plans.append_range(order_ <= small_order ? std::array{Plan{direct}, plain} : std::array{plain, Plan{direct}});
    plans.push_back({gmres});
    return plans;
  }

  bool try_iterating(const Plan& plan, bool direct_follows) {
    begin(plan.name());
    std::unique_ptr<Operator<T>> preconditioner;
    try {
      preconditioner = make_preconditioner(plan);
    } catch (const SolveError&) {
      return give_up("found that the matrix is not positive definite");
    }
    constexpr std::array methods{conjugate_gradients<T>, cocg<T>, gmres<T>, bicgstab<T>};
    double least_residual = 1;
    const auto go_on = [&](const Progress& progress) {
      if (options_.progress) options_.progress(report_.method, progress);
      least_residual = std::min(least_residual, progress.residual);
      return !direct_follows || !direct_is_cheaper(plan, progress.iteration, least_residual);
    };
    return iterate(methods[std::to_underlying(plan.method) - 1], *preconditioner,
                   {.max_iterations = options_.max_iterations, .progress = go_on});
  }

  std::unique_ptr<Operator<T>> make_preconditioner(const Plan& plan) {
    if constexpr (!kernels::is_complex<T>) {
      if (plan.multigrid) {
        const bool as_it_is = structure_.symmetric && structure_.sign > 0;
        auto matrix = as_it_is ? upload(stream_, a_) : upload(stream_, symmetric_part(a_, structure_, threads_));
        if (auto blocks = in_node_blocks(stream_, matrix)) matrix = std::move(*blocks);
        auto multigrid = std::make_unique<Multigrid>(stream_, matrix);
        if (as_it_is) product_.emplace(stream_, matrix);
        return multigrid;
      }
    }
    return std::make_unique<SparseOperator<T>>(stream_, upload(stream_, jacobi_matrix(a_, structure_)));
  }

  /// Iterating goes on until it has cost as much as factoring would, or twice that once it is half way, so a wrong
  /// choice loses little. Costs are counted rather than timed, so that every run takes the same way.
  bool direct_is_cheaper(const Plan& plan, int iterations, double least_residual) {
    constexpr double products_in_cycle = 4, vectors_moved = 16;
    // The direct solver runs on the host, so it lasts for many more of a GPU's products.
    const double lead = stream_.device().is_gpu() ? 10 : 1, products_in_analysis = 600 * lead;
    const double flops_per_byte = (kernels::is_complex<T> ? 0.5 : 2) / lead;
    double products = iterations * (plan.multigrid ? products_in_cycle : 1);
    if (plan.method == LinearMethod::bicgstab) products *= 2;
    if (least_residual < std::sqrt(options_.tolerance)) products /= 2;
    if ((!direct_ && products < products_in_analysis) || !analyse_direct()) return false;
    const double bytes = (a_.values.size() + vectors_moved * order_ * count_) * sizeof(T);
    return products * bytes * flops_per_byte > direct_->forecast().flops;
  }

  /// Says whether there is a direct solver that fits the memory.
  bool analyse_direct() {
    if (direct_ || !why_no_direct_.empty()) return direct_ != nullptr;
    try {
      direct_ = order_ <= tiny_order ? dense_direct_solver(a_, stream_.device())
                                     : sparse_direct_solver(a_, structure_.symmetric, stream_.device());
    } catch (const std::runtime_error& missing) {
      const std::string_view reason = missing.what();
      why_no_direct_ = std::format("needs MUMPS and METIS ({})", reason.substr(0, reason.find(".\n")));
      if (order_ > largest_dense_order) return false;
      direct_ = dense_direct_solver(a_, stream_.device());
    }
    const double needed = direct_->forecast().bytes, free = Device::cpu().free_bytes();
    if (needed <= free) return true;
    why_no_direct_ = std::format("needs {} of memory, but {} are free", describe_bytes(needed), describe_bytes(free));
    direct_.reset();
    return false;
  }

  bool try_direct() {
    begin(Plan{LinearMethod::direct}.name());
    if (!analyse_direct()) return give_up(why_no_direct_);
    report_.method = direct_->name();
    bool regular = false;
    try {
      regular = direct_->factor();
    } catch (const SolveError& failure) {
      return give_up(failure.what());
    }
    if (!regular) fail_as_singular("elimination meets a pivot of zero");
    const double condition = estimate_condition(a_, structure_, *direct_);
    if (condition > singular_condition)
      fail_as_singular(std::format("its condition number is about {:.0e}", condition));
    constexpr int refinements = 5;
    if (!iterate(gmres<T>, *direct_, {.max_iterations = 4 * refinements, .restart = refinements})) return false;
    report_.on_host = true;
    report_.condition = condition;
    if (condition > doubtful_condition) {
      report_.warnings.push_back(
          {"ill-conditioned", std::format("the matrix has a condition number of about {:.0e}, so "
                                          "the solution may have few correct digits.",
                                          condition)});
    }
    return true;
  }

  /// Rows with a huge scale, such as penalties that fix unknowns, can hide the residual of all others. What they hid is
  /// then solved for in another round.
  bool iterate(decltype(&gmres<T>) method, const Operator<T>& preconditioner, KrylovOptions options) {
    if (!product_) product_.emplace(stream_, upload(stream_, a_));
    stream_.wait();
    report_.setup_seconds = clock_.seconds() - lost_seconds_;
    options.tolerance = options_.tolerance;
    x_.assign(b_.size(), T{});
    Remainder<T> remainder;
    for (int round = 0; round <= most_corrections; ++round) {
      const Buffer<T> b(stream_, round == 0 ? b_ : remainder.values);
      Buffer<T> step(stream_, b.size(), unset);
      const KrylovReport result = method(stream_, *product_, preconditioner, b.view(), step.view(), options);
      report_.iterations += result.iterations;
      if (!result.succeeded()) return give_up(result);
      std::ranges::transform(x_, to_host(step), x_.begin(), std::plus{});
      remainder = find_remainder(a_, structure_, b_, x_, threads_);
      report_.residual = remainder.residual;
      if (is_settled(remainder)) return true;
      options.tolerance = std::max(options_.tolerance,
                                   std::min(options_.tolerance / remainder.balanced_residual, 1 / balance_allowance));
    }
    return give_up("could not satisfy the equations of small scale");
  }

  [[nodiscard]] bool is_settled(const Remainder<T>& remainder) const {
    return remainder.balanced_residual <= balance_allowance * std::max(options_.tolerance, scalars::epsilon) &&
           remainder.residual <= std::max(options_.tolerance, KrylovOptions{}.rounding_allowance);
  }

  void begin(std::string method) {
    report_.method = std::move(method);
    report_.iterations = 0;
    if (options_.progress) options_.progress(report_.method, {0, 1});
  }

  bool give_up(const KrylovReport& result) {
    return give_up(std::format("{} (residual {:.1e} at iteration {})",
                               result.outcome == Outcome::cancelled ? "was too slow" : describe(result.outcome),
                               result.residual, result.iterations));
  }

  bool give_up(std::string_view what_happened) {
    report_.given_up.push_back(std::format("{} {}", report_.method, what_happened));
    lost_seconds_ = clock_.seconds();
    return false;
  }

  LinearSolution<T> finish() {
    for (Index at = 0; at < std::ssize(x_); ++at) {
      const T scaled = std::exchange(x_[at], x_[at] * (a_scale_ / b_scales_[at % count_]));
      if (!std::isfinite(magnitude(x_[at])) || (magnitude(scaled) > 1e-3 && x_[at] == T{})) {
        throw SolveError("the solution is out of the range of double precision. Scale the system.");
      }
    }
    if (report_.residual > options_.tolerance) {
      report_.warnings.push_back(
          {"rounding", std::format("rounding keeps the residual at {:.1e}, above the tolerance of "
                                   "{:.1e}. No solution in double precision does much better.",
                                   report_.residual, options_.tolerance)});
    }
    report_.structure = std::format("{} {}", kernels::is_complex<T> ? "complex" : "real",
                                    structure_.symmetric   ? "symmetric"
                                    : structure_.hermitian ? "Hermitian"
                                                           : "unsymmetric");
    report_.solve_seconds = clock_.seconds() - report_.setup_seconds;
    return {std::move(x_), std::move(report_)};
  }

  Stopwatch clock_;
  Stream& stream_;
  int threads_;
  const LinearOptions& options_;
  Index order_, count_;
  HostCsr<T> a_;
  std::vector<T> b_, x_;
  double a_scale_;
  std::vector<double> b_scales_;
  Structure<T> structure_;
  std::optional<SparseOperator<T>> product_;
  std::unique_ptr<DirectSolver<T>> direct_;
  std::string why_no_direct_;
  double lost_seconds_ = 0;  ///< Until the last method was given up.
  LinearReport report_;
};

}  // namespace
}  // namespace automatic

template <class T>
LinearSolution<T> solve_linear(Stream& stream, kernels::HostCsr<T> matrix, std::vector<T> b,
                               const LinearOptions& options) {
  const Index order = matrix.shape.rows();
  kernels::require(
      order > 0 && matrix.shape == kernels::CsrShape{order, order} && !b.empty() && b.size() % order == 0,
      "A system needs a square matrix of single numbers and whole right sides, not {} x {} and {} numbers.", order,
      matrix.shape.columns(), b.size());
  return automatic::Attempts<T>(stream, std::move(matrix), std::move(b), options).solve();
}

template LinearSolution<double> solve_linear(Stream&, kernels::HostCsr<double>, std::vector<double>,
                                             const LinearOptions&);
template LinearSolution<Complex> solve_linear(Stream&, kernels::HostCsr<Complex>, std::vector<Complex>,
                                              const LinearOptions&);

}  // namespace fieldfare::solvers

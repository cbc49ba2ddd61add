#include "fieldfare/solvers/krylov.hpp"

#include "fieldfare/kernels/matvec/matvec.hpp"
#include "fieldfare/solvers/cycles.hpp"

namespace fieldfare::solvers {
namespace krylov {
namespace {

/// Each side of GMRES has a hundred vectors, and the time goes to them rather than to the matrix.
constexpr int most_sides_in_gmres = 4;

template <class T>
KrylovReport run_conjugate_gradients(Cycles<T>& cycles, bool definite) {
  using S = kernels::InKernel<T>;
  Buffer<S> directions = cycles.new_vectors();
  S *p = directions.data(), *q = cycles.q(), *r = cycles.r(), *x = cycles.x(), *z = cycles.z();
  return cycles.run([&] {
    cycles.precondition(r, p);
    cycles.pass(ChooseBeta<S>{p, r, r, definite});  // For rho alone.
    while (true) {
      cycles.multiply(p, q);
      cycles.pass(ChooseAlpha<S>{p, q, definite});
      cycles.pass(Advance<S>{p, q, x, r});
      if (!cycles.proceed()) return;
      cycles.precondition(r, z);
      cycles.pass(ChooseBeta<S>{z, r, q, definite});
      cycles.pass(Turn<S>{z, p});
    }
  });
}

template <class T>
KrylovReport run_bicgstab(Cycles<T>& cycles) {
  using S = kernels::InKernel<T>;
  Buffer<S> directions = cycles.new_vectors(), products = cycles.new_vectors();
  S *p = directions.data(), *r = cycles.r(), *t = cycles.q(), *v = products.data(), *x = cycles.x(), *y = cycles.z();
  return cycles.run([&] {
    cycles.pass(BeginShadow<S>{r, p});
    while (true) {
      cycles.precondition(p, y);
      cycles.multiply(y, v);
      cycles.pass(ChooseShadowAlpha<S>{v});
      cycles.pass(Advance<S>{y, v, x, r});
      cycles.precondition(r, y);
      cycles.multiply(y, t);
      cycles.pass(ChooseOmega<S>{t, r});
      cycles.pass(Stabilise<S>{y, t, x, r});
      if (!cycles.proceed()) return;
      cycles.pass(TurnStabilised<S>{r, v, p});
    }
  });
}

template <class T>
class Gmres {
  using S = kernels::InKernel<T>;

 public:
  Gmres(Cycles<T>& cycles, int restart)
      : cycles_(cycles),
        rows_(cycles.rows()),
        count_(cycles.count()),
        restart_(std::min<Index>(restart, rows_)),
        basis_(cycles.new_vectors(restart_)),
        directions_(cycles.new_vectors(restart_)),
        overlaps_(cycles.stream(), Index{2} * restart_ * count_, unset),
        triangles_(cycles.stream(), LeastSquares<S>::size(restart_) * count_, unset),
        w_{count_ == 1 ? cycles.r() : cycles.q(), rows_} {}

  KrylovReport run() {
    return cycles_.run([&] { cycle(); });
  }

 private:
  void cycle() {
    const LeastSquares<S> problems{triangles_.data(), restart_};
    S *r = cycles_.r(), *first = overlaps_.data(), *second = first + Index{restart_} * count_;
    separate_w();
    for (int k = 0; k < restart_; ++k) {
      S* direction = directions_.data() + k * rows_ * count_;
      cycles_.pass(ExtendBasis<S>{w_, {basis_.data() + k * rows_, restart_ * rows_}, r});
      cycles_.precondition(r, direction);
      cycles_.multiply(direction, r);
      separate_w();
      // A good preconditioner leaves w almost in the basis, so one round of Gram-Schmidt would not do.
      orthogonalise_w(k + 1, first);
      orthogonalise_w(k + 1, second);
      cycles_.pass(AddColumn<S>{w_, first, second, problems});
      if (!cycles_.proceed()) break;
    }
    for_each(cycles_.stream(), count_, SubstituteBack<S>{problems, cycles_.sides()});
    cycles_.pass(AddDirections<S>{problems, directions_.data(), rows_ * count_, cycles_.x()});
  }

  void separate_w() {
    if (count_ > 1) cycles_.pass(Deinterleave<S>{cycles_.r(), w_});
  }

  void orthogonalise_w(int vectors, S* overlaps) {
    const auto span = [](S* values, Index size) { return Span<T>(reinterpret_cast<T*>(values), size); };
    const kernels::StridedMatrices<T> bases{
        {span(basis_.data(), basis_.size()), rows_, vectors}, count_, restart_ * rows_};
    const Span<T> w = span(w_.values, rows_ * count_), h = span(overlaps, Index{vectors} * count_);
    kernels::matvec_batched<T>(cycles_.stream(), bases, w, h, {kernels::Operation::adjoint});
    kernels::matvec_batched<T>(cycles_.stream(), bases, h, w, {.alpha = -1, .beta = 1});
  }

  Cycles<T>& cycles_;
  Index rows_;
  int count_, restart_;
  Buffer<S> basis_;       ///< Side by side, then vector by vector.
  Buffer<S> directions_;  ///< The preconditioned basis: vector by vector, interleaved.
  Buffer<S> overlaps_, triangles_;
  Separate<S> w_;  ///< The newest product.
};

}  // namespace
}  // namespace krylov

template <class T>
KrylovReport conjugate_gradients(Stream& stream, const Operator<T>& matrix, const Operator<T>& preconditioner,
                                 Given<Span<const T>> b, Given<Span<T>> x, const KrylovOptions& options) {
  return krylov::solve_in_batches<T>(stream, matrix, preconditioner, b, x, options, most_vectors_in_pass,
                                     [](auto& cycles) { return krylov::run_conjugate_gradients(cycles, true); });
}

template <class T>
KrylovReport cocg(Stream& stream, const Operator<T>& matrix, const Operator<T>& preconditioner, Given<Span<const T>> b,
                  Given<Span<T>> x, const KrylovOptions& options) {
  return krylov::solve_in_batches<T>(stream, matrix, preconditioner, b, x, options, most_vectors_in_pass,
                                     [](auto& cycles) { return krylov::run_conjugate_gradients(cycles, false); });
}

template <class T>
KrylovReport gmres(Stream& stream, const Operator<T>& matrix, const Operator<T>& preconditioner, Given<Span<const T>> b,
                   Given<Span<T>> x, const KrylovOptions& options) {
  const int restart = std::min(options.restart, options.max_iterations);
  return krylov::solve_in_batches<T>(stream, matrix, preconditioner, b, x, options, krylov::most_sides_in_gmres,
                                     [&](auto& cycles) { return krylov::Gmres<T>(cycles, restart).run(); });
}

template <class T>
KrylovReport bicgstab(Stream& stream, const Operator<T>& matrix, const Operator<T>& preconditioner,
                      Given<Span<const T>> b, Given<Span<T>> x, const KrylovOptions& options) {
  return krylov::solve_in_batches<T>(stream, matrix, preconditioner, b, x, options, most_vectors_in_pass,
                                     krylov::run_bicgstab<T>);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FF_KRYLOV_METHOD(name, T)                                                                        \
  template KrylovReport name<T>(Stream&, const Operator<T>&, const Operator<T>&, Span<const T>, Span<T>, \
                                const KrylovOptions&)
// NOLINTEND(bugprone-macro-parentheses)
FF_KRYLOV_METHOD(conjugate_gradients, double);
FF_KRYLOV_METHOD(conjugate_gradients, Complex);
FF_KRYLOV_METHOD(cocg, double);
FF_KRYLOV_METHOD(cocg, Complex);
FF_KRYLOV_METHOD(gmres, double);
FF_KRYLOV_METHOD(gmres, Complex);
FF_KRYLOV_METHOD(bicgstab, double);
FF_KRYLOV_METHOD(bicgstab, Complex);

}  // namespace fieldfare::solvers

// What solvers know of a matrix or a preconditioner.
#pragma once

#include <functional>
#include <utility>

#include "fieldfare/base/span.hpp"
#include "fieldfare/device/stream.hpp"

namespace fieldfare::solvers {

/// A square linear map of vectors of double or Complex, on one device.
template <class T>
class Operator {
 public:
  virtual ~Operator() = default;

  /// The unknowns in one vector.
  [[nodiscard]] virtual Index size() const = 0;

  /// y = A x for `count` vectors, any number from 1. Unknown i of vector j lies at i * count + j. The arrays do not
  /// overlap, y is not read, and a vector of zeros gives zeros. The work is queued without waiting.
  virtual void apply(Stream& stream, Span<const T> x, Span<T> y, int count) const = 0;
};

/// Makes an operator of a function that does what `apply` does.
template <class T>
class FunctionOperator final : public Operator<T> {
 public:
  using Function = std::function<void(Stream&, Span<const T>, Span<T>, int)>;

  FunctionOperator(Index size, Function function) : size_(size), function_(std::move(function)) {}

  [[nodiscard]] Index size() const override { return size_; }
  void apply(Stream& stream, Span<const T> x, Span<T> y, int count) const override { function_(stream, x, y, count); }

 private:
  Index size_;
  Function function_;
};

/// Stands for no preconditioner, or for the mass matrix of a standard eigenproblem.
template <class T>
class Identity final : public Operator<T> {
 public:
  explicit Identity(Index size) : size_(size) {}

  [[nodiscard]] Index size() const override { return size_; }
  void apply(Stream& stream, Span<const T> x, Span<T> y, int /*count*/) const override {
    stream.copy(y.data(), x.data(), x.size() * Index{sizeof(T)});
  }

 private:
  Index size_;
};

}  // namespace fieldfare::solvers

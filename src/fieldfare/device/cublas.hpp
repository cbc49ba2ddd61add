// cuBLAS, for its matrix product. It is loaded at first use. Defined only in a build with CUDA.
#pragma once

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/device/shared_library.hpp"

struct cublasContext;

namespace fieldfare {

/// c = alpha op(a) op(b) + beta c in column-major order, where c is m x n and the sums have k terms.
template <class T>
struct Gemm {
  struct Operand {
    const T* values;
    Index leading;
    bool transposed = false;
  };
  Index m, n, k;
  T alpha;
  Operand a, b;
  T beta;
  T* c;
  Index c_leading;
};

/// Lends a stream a handle, with a workspace of its own so that other streams do not change its results.
/// A handle takes milliseconds to make, so it is kept for the card's next borrower.
class Cublas {
 public:
  explicit Cublas(Stream& stream);

  /// For float, double and std::complex of either.
  template <class T>
  void gemm(const Gemm<T>& product) const;

  /// For benchmarks, which call the rest of the library.
  static const SharedLibrary& library();
  [[nodiscard]] cublasContext* handle() const { return handle_.get(); }

 private:
  struct GiveBack {
    int ordinal;
    // Inline, so that a build without CUDA may still hold an empty optional of the class.
    void operator()([[maybe_unused]] cublasContext* handle) const {
      if constexpr (built_with_cuda) keep_idle(ordinal, handle);
    }
  };

  static void keep_idle(int ordinal, cublasContext* handle);

  Buffer<char> workspace_;
  std::unique_ptr<cublasContext, GiveBack> handle_;
};

}  // namespace fieldfare

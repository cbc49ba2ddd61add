// From each product to its kernels. Arguments have been checked, and no matrix is empty.
#pragma once

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/device/launch.hpp"
#include "fieldfare/kernels/matvec/banded_kernels.hpp"
#include "fieldfare/kernels/matvec/dense_kernel.hpp"

namespace fieldfare::kernels::products {

template <class T, class Launcher>
class GpuProducts {
 public:
  GpuProducts(Stream& stream, Launcher launch) : stream_(stream), launch_(launch) {}

  void dense(const StridedMatrices<T>& a, const T* x, T* y, const Product<T>& product) const {
    const auto vectors = kernel_vectors(x, y, product.alpha, product.beta, product.operation == Operation::adjoint);
    if ((a.first.order() == Order::column_major) == (product.operation == Operation::plain)) {
      sweep<Sweep::combine>(arguments(a, vectors, {}));
    } else {
      sweep<Sweep::dot>(arguments(a, {}, vectors));
    }
  }

  void pair(const MatrixView<const T>& a, const T* x, T* ax, const T* y, T* aty, Operation operation) const {
    auto first = kernel_vectors<T>(x, ax, 1, 0, false);
    auto second = kernel_vectors<T>(y, aty, 1, 0, operation == Operation::adjoint);
    if (a.order() == Order::row_major) std::swap(first, second);
    sweep<Sweep::both>(arguments({a}, first, second));
  }

  /// The stored triangle and its mirror image each give partial sums of the same result.
  void symmetric(const SymmetricMatrix<T>& a, const T* x, T* y, T alpha, T beta) const {
    const bool by_columns = a.values.order() == Order::column_major;
    DenseArguments<K> given = arguments({a.values}, kernel_vectors<T>(x, nullptr, 1, 0, a.hermitian && !by_columns),
                                        kernel_vectors<T>(x, nullptr, 1, 0, a.hermitian && by_columns));
    given.stores_heads = by_columns == (a.triangle == Triangle::upper);
    given.tiling = choose_tiling(given.matrix, Sweep::symmetric, sizeof(K), launch_.limits.multiprocessors);
    const Index order = a.values.rows();
    Buffer<K> parts(stream_, (given.tiling.ranges + given.tiling.strips) * order, unset);
    given.combination.y = parts.data();
    given.dots.y = parts.data() + given.tiling.ranges * order;
    launch_tiles<Sweep::symmetric>(given);
    join(parts, order, kernel_vectors<T>(nullptr, y, alpha, beta, false));
  }

  void banded_by_columns(const BandedMatrix<T>& a, const T* x, T* y, const Product<T>& product) const {
    const ColumnsProduct<K> kernel(band_of(a, x, y, product));
    const auto blocks = static_cast<int>(divide_up<Index>(kernel.band.results, kernel.tile_results));
    launch_(stream_, {.blocks = blocks, .shared_bytes = kernel.shared_bytes(), .early = true}, kernel);
  }

 private:
  using K = InKernel<T>;

  static DenseArguments<K> arguments(const StridedMatrices<T>& a, Vectors<K> combination, Vectors<K> dots) {
    return {.values = reinterpret_cast<const K*>(a.first.data()),
            .matrix = {a.first.line_length(), a.first.lines(), a.first.leading(), a.count, a.stride},
            .combination = combination,
            .dots = dots};
  }

  template <Sweep kSweep>
  void sweep(DenseArguments<K> given) const {
    const Lines& matrix = given.matrix;
    given.tiling = choose_tiling(matrix, kSweep, sizeof(K), launch_.limits.multiprocessors);
    const Vectors<K> combination = given.combination, dots = given.dots;
    const Buffer<K> combination_parts = divert(given.combination, given.tiling.ranges, matrix.members * matrix.length);
    const Buffer<K> dot_parts = divert(given.dots, given.tiling.strips, matrix.members * matrix.lines);
    launch_tiles<kSweep>(given);
    join(combination_parts, matrix.members * matrix.length, combination);
    join(dot_parts, matrix.members * matrix.lines, dots);
  }

  /// Sends sums that come in several parts to a buffer.
  Buffer<K> divert(Vectors<K>& vectors, int parts, Index results) const {
    if (vectors.y == nullptr || parts == 1) return {};
    Buffer<K> buffer(stream_, parts * results, unset);
    vectors = {.x = vectors.x, .y = buffer.data(), .conjugates = vectors.conjugates};
    return buffer;
  }

  /// Partial sums are the lines of a small matrix. Adding them in a fixed order, not atomically, keeps the bits.
  void join(const Buffer<K>& parts, Index results, const Vectors<K>& vectors) const {
    if (parts.size() == 0) return;
    sweep<Sweep::combine>({.values = parts.data(),
                           .matrix = {results, parts.size() / results, results},
                           .combination = {nullptr, vectors.y, vectors.alpha, vectors.beta}});
  }

  template <Sweep kSweep>
  void launch_tiles(const DenseArguments<K>& given) const {
    const auto launch = [&]<bool kAligned>() {
      using Kernel = DenseProduct<K, kSweep, kAligned>;
      const auto blocks = static_cast<int>(given.tiling.blocks(given.matrix));
      launch_(stream_, {.blocks = blocks, .shared_bytes = Kernel::Tile::shared_bytes(given.tiling), .early = true},
              Kernel{given});
    };
    const Lines& matrix = given.matrix;
    const auto bytes = static_cast<std::uintptr_t>(matrix.length | matrix.leading | matrix.member_stride) * sizeof(K);
    if constexpr (sizeof(K) < pack_bytes) {
      if ((reinterpret_cast<std::uintptr_t>(given.values) | bytes) % pack_bytes != 0) {
        return launch.template operator()<false>();
      }
    }
    launch.template operator()<true>();
  }

  Stream& stream_;
  Launcher launch_;
};

}  // namespace fieldfare::kernels::products

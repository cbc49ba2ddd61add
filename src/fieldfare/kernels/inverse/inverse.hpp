// Inverses of dense matrices of float, double, or std::complex of either, with partial pivoting.
// A row-major matrix is inverted as its transpose, so below a column means a row in that case.
#pragma once

#include <vector>

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/kernels/dense/matrix_view.hpp"

namespace fieldfare::kernels {

struct alignas(8) InverseReport {
  /// |A| |A^-1| in the 1-norm, counting |re| + |im| for a complex entry. Infinite for a singular matrix.
  /// The inverse's relative error is about this times the type's epsilon.
  float condition = 0;
  /// The first column, from zero, whose pivot was zero or not finite; or -1. If there is one, the inverse is all NaN.
  int singular_pivot = -1;

  [[nodiscard]] bool singular() const { return singular_pivot >= 0; }
};

/// The hybrid methods take a stream on a GPU, and choose the pivots on the CPU.
enum class InverseMethod { fastest, lu, gauss_jordan, hybrid_lu, hybrid_gauss_jordan };

/// The two may be the same matrix, and may differ in layout. Waits for the stream.
template <Scalar T>
[[nodiscard]] InverseReport invert(Stream& stream, std::type_identity_t<MatrixView<const T>> matrix,
                                   MatrixView<T> inverse, InverseMethod method = InverseMethod::fastest);

/// Where matrices of one order lie in an array. A zero for either distance means no gaps.
struct UniformBatch {
  Index count = 0;
  Index order = 0;
  Index leading = 0;  ///< From one column to the next.
  Index stride = 0;   ///< From one matrix to the next.
};

/// Where matrices of any orders lie in an array: one after another, without gaps. Make it once for many inversions.
class MixedBatch {
 public:
  struct alignas(16) Member {
    Index offset;
    int index;
    int order;
  };

  MixedBatch(Stream& stream, const std::vector<Index>& orders);

  [[nodiscard]] Index count() const { return std::ssize(members_); }
  /// Of all the matrices together.
  [[nodiscard]] Index entries() const { return entries_; }
  [[nodiscard]] const Device& device() const { return device_; }
  /// By falling order, on the host and on the device.
  [[nodiscard]] const std::vector<Member>& members() const { return members_; }
  [[nodiscard]] Span<const Member> members_on_device() const { return members_on_device_.view(); }

 private:
  Device device_;
  Index entries_ = 0;
  std::vector<Member> members_;
  Buffer<Member> members_on_device_;
};

/// Each inverse lies in `inverses` as its matrix does in `matrices`, in either layout. The two arrays are the same,
/// or do not overlap. There is a report for each matrix, on the stream's device.
template <Scalar T>
void invert_batch(Stream& stream, const UniformBatch& batch, std::type_identity_t<Span<const T>> matrices,
                  Span<T> inverses, Span<InverseReport> reports);
template <Scalar T>
void invert_batch(Stream& stream, const MixedBatch& batch, std::type_identity_t<Span<const T>> matrices,
                  Span<T> inverses, Span<InverseReport> reports);

}  // namespace fieldfare::kernels

#include "fieldfare/kernels/inverse/inverse.hpp"

#include <format>
#include <utility>

#include "fieldfare/kernels/inverse/gpu/batch_launch.hpp"
#include "fieldfare/kernels/inverse/gpu/panel_plans.hpp"
#include "fieldfare/kernels/inverse/host.hpp"
#include "fieldfare/kernels/inverse/host_panel.hpp"
#include "fieldfare/kernels/require.hpp"

namespace fieldfare::kernels {
namespace inversion {
namespace {

constexpr Index largest_order = 1 << 24;  // Far beyond any memory; rows and columns can then be counted in an int.
constexpr Index largest_count = std::numeric_limits<int>::max();

void require_order(Index order) {
  require(order >= 0 && order <= largest_order, "A matrix to invert cannot have order {}.", order);
}

template <class T>
auto* for_kernels(const Stream& stream, T* values) {
  using Held = std::conditional_t<std::is_const_v<T>, const InKernel<T>, InKernel<T>>;
  require(!stream.device().is_gpu() || reinterpret_cast<std::uintptr_t>(values) % alignof(Held) == 0,
          "Matrices on a GPU must start at a multiple of {} bytes.", alignof(Held));
  return reinterpret_cast<Held*>(values);
}

template <class T>
InverseReport invert_on_cpu(Stream& stream, InverseMethod method, const Square<const T>& matrix,
                            const Square<T>& inverse) {
  const int order = matrix.order;
  if (method != InverseMethod::lu && order <= largest_unblocked_order) return invert_unblocked(matrix, inverse);
  if (method == InverseMethod::gauss_jordan) {
    return invert_blocked(stream, Elimination::gauss_jordan, host_plan<T>(order), matrix, inverse);
  }
  return invert_by_lapack(stream.device(), matrix, inverse);
}

bool is_hybrid(InverseMethod method) {
  return method == InverseMethod::hybrid_lu || method == InverseMethod::hybrid_gauss_jordan;
}

/// Then one launch of a batch's kernel is quicker than the several of a blocked inversion.
template <class T>
bool fits_one_block(const Square<const T>& matrix, const Square<T>& inverse) {
  return matrix.order <= 64 && inverse.row_step == 1 && inverse.column_step == matrix.column_step &&
         std::in_range<int>(matrix.column_step);
}

template <class T>
InverseReport invert_on_gpu(Stream& stream, InverseMethod method, const Square<const T>& matrix,
                            const Square<T>& inverse) {
  const bool is_lu = method == InverseMethod::lu || method == InverseMethod::hybrid_lu;
  const Elimination elimination = is_lu ? Elimination::lu : Elimination::gauss_jordan;
  std::optional<PanelPlan<T>> plan;
  if constexpr (built_with_cuda) {
    const GpuLauncher launch{cuda::limits(stream.device().ordinal())};
    if (method == InverseMethod::fastest && fits_one_block(matrix, inverse)) {
      Buffer<InverseReport> report(stream, 1, unset);
      launch_batch<T>(
          launch, stream,
          {matrix.values, inverse.values, report.data(), 1, matrix.order, static_cast<int>(matrix.column_step), 0});
      return to_host(report)[0];
    }
    if (!is_hybrid(method)) plan = gpu_plan<T>(launch, elimination, matrix.order);
  }
  return invert_blocked(stream, elimination, plan.value_or(hybrid_plan<T>()), matrix, inverse);
}

/// `members` is the host's copy of the batch's, if it is mixed.
template <class T>
void invert_one_by_one(Stream& stream, Batch<T> batch, const MixedBatch::Member* members) {
  batch.members = members;
  for (Index i = 0; i < batch.count; ++i) {
    const auto item = batch[i];
    const InverseReport report =
        invert_on_gpu<T>(stream, InverseMethod::fastest, {item.matrix, item.order, 1, item.leading},
                         {item.inverse, item.order, 1, item.leading});
    stream.copy(item.report, &report, sizeof report);
  }
}

/// The orders are of one class.
template <class T>
void invert_class(Stream& stream, const Batch<T>& batch, const MixedBatch::Member* members) {
  if (!stream.device().is_gpu()) return invert_batch_on_host(stream.device(), batch);
  if (batch.order > largest_batched_order) return invert_one_by_one(stream, batch, members);
  if constexpr (built_with_cuda) launch_batch(GpuLauncher{cuda::limits(stream.device().ordinal())}, stream, batch);
}

template <class T>
void require_arrays(Index count, Index entries, Span<const T> matrices, Span<T> inverses, Span<InverseReport> reports) {
  require(matrices.size() >= entries && inverses.size() >= entries,
          "The batch needs {} values, but the matrices have {} and the inverses {}.", entries, matrices.size(),
          inverses.size());
  require(reports.size() == count, "The batch has {} matrices, but there are {} reports.", count, reports.size());
  const T *from = matrices.data(), *to = inverses.data();
  require(from == to || !std::less{}(from, to + entries) || !std::less{}(to, from + entries),
          "A batch's matrices and inverses must be the same array, or not overlap.");
}

}  // namespace
}  // namespace inversion

template <Scalar T>
InverseReport invert(Stream& stream, std::type_identity_t<MatrixView<const T>> matrix, MatrixView<T> inverse,
                     InverseMethod method) {
  using namespace inversion;
  const Index order = matrix.rows();
  require(matrix.columns() == order, "Only a square matrix has an inverse, and this one is {} x {}.", order,
          matrix.columns());
  require(inverse.rows() == order && inverse.columns() == order,
          "The inverse of a matrix of order {} cannot be {} x {}.", order, inverse.rows(), inverse.columns());
  require_order(order);
  require(stream.device().is_gpu() || !is_hybrid(method), "A hybrid inversion needs a stream on a GPU.");
  if (order == 0) return {};
  const Square<const InKernel<T>> from{for_kernels(stream, matrix.data()), static_cast<int>(order), 1,
                                       matrix.leading()};
  Square<InKernel<T>> to{for_kernels(stream, inverse.data()), from.order, 1, inverse.leading()};
  if (inverse.order() != matrix.order()) std::swap(to.row_step, to.column_step);
  return stream.device().is_gpu() ? invert_on_gpu(stream, method, from, to) : invert_on_cpu(stream, method, from, to);
}

MixedBatch::MixedBatch(Stream& stream, const std::vector<Index>& orders) : device_(stream.device()) {
  using namespace inversion;
  require(std::ssize(orders) <= largest_count, "A batch cannot have {} matrices.", orders.size());
  members_.reserve(orders.size());
  for (const Index order : orders) {
    require_order(order);
    members_.push_back({entries_, static_cast<int>(members_.size()), static_cast<int>(order)});
    require(!__builtin_add_overflow(entries_, order * order, &entries_), "The batch is larger than any memory.");
  }
  std::ranges::stable_sort(members_, std::greater{}, &Member::order);
  members_on_device_ = Buffer<Member>(stream, members_);
}

template <Scalar T>
void invert_batch(Stream& stream, const UniformBatch& batch, std::type_identity_t<Span<const T>> matrices,
                  Span<T> inverses, Span<InverseReport> reports) {
  using namespace inversion;
  const Index count = batch.count, order = batch.order, leading = batch.leading != 0 ? batch.leading : order;
  require(count >= 0 && count <= largest_count, "A batch cannot have {} matrices.", count);
  require_order(order);
  require(leading >= order && leading <= std::numeric_limits<int>::max(),
          "A batch of order {} cannot have leading dimension {}.", order, leading);
  const Index extent = order == 0 ? 0 : (order - 1) * leading + order;
  const Index stride = batch.stride != 0 ? batch.stride : order * leading;
  require(stride >= extent && stride <= std::numeric_limits<Index>::max() / (count + 1),
          "Matrices that span {} values cannot have stride {}.", extent, stride);
  require_arrays(count, count == 0 || order == 0 ? 0 : (count - 1) * stride + extent, matrices, inverses, reports);
  invert_class<InKernel<T>>(stream,
                            {for_kernels(stream, matrices.data()), for_kernels(stream, inverses.data()), reports.data(),
                             count, static_cast<int>(order), static_cast<int>(leading), stride, nullptr},
                            nullptr);
}

template <Scalar T>
void invert_batch(Stream& stream, const MixedBatch& batch, std::type_identity_t<Span<const T>> matrices,
                  Span<T> inverses, Span<InverseReport> reports) {
  using namespace inversion;
  require(batch.device().ordinal() == stream.device().ordinal(), "The batch was made for another device.");
  require_arrays(batch.count(), batch.entries(), matrices, inverses, reports);
  const auto& members = batch.members();
  for (auto first = members.begin(); first != members.end();) {
    const auto end = std::partition_point(first, members.end(), [&](const MixedBatch::Member& member) {
      return order_class(member.order) == order_class(first->order);
    });
    invert_class<InKernel<T>>(
        stream,
        {for_kernels(stream, matrices.data()), for_kernels(stream, inverses.data()), reports.data(), end - first,
         first->order, 0, 0, batch.members_on_device().data() + (first - members.begin())},
        &*first);
    first = end;
  }
}

#define FF_INVERSIONS(T)                                                                                    \
  template InverseReport invert<T>(Stream&, MatrixView<const T>, MatrixView<T>, InverseMethod);             \
  template void invert_batch<T>(Stream&, const UniformBatch&, Span<const T>, Span<T>, Span<InverseReport>); \
  template void invert_batch<T>(Stream&, const MixedBatch&, Span<const T>, Span<T>, Span<InverseReport>)
FF_FOR_EACH_SCALAR(FF_INVERSIONS);

}  // namespace fieldfare::kernels

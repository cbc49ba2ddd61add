// The GPU's kernels under plans that reach every path at small orders: on the host test device, and on a card.
#include "fieldfare/kernels/inverse/gpu/batch_launch.hpp"
#include "fieldfare/kernels/inverse/gpu/panel_plans.hpp"
#include "fieldfare/kernels/inverse/host_panel.hpp"
#include "specimens.hpp"
#include "support/catch.hpp"
#include "support/fibers.hpp"

namespace fieldfare::testing {
namespace {

using namespace kernels;
using namespace kernels::inversion;

constexpr FiberLauncher fibers{{.multiprocessors = 16, .shared_bytes = 64 << 10}};

template <class T>
std::pair<Specimen, InverseReport> invert_by_plan(const Device& device, Elimination elimination,
                                                  const PanelPlan<InKernel<T>>& plan, const Specimen& matrix) {
  Stream stream(device);
  const int order = matrix.order;
  std::vector<T> values(matrix.values.size());
  put(matrix, values.data(), 1, order);
  Buffer<T> buffer(stream, values);
  auto* held = reinterpret_cast<InKernel<T>*>(buffer.data());
  const InverseReport report =
      invert_blocked<InKernel<T>>(stream, elimination, plan, {held, order, 1, order}, {held, order, 1, order});
  return {get(order, to_host(buffer).data(), 1, order), report};
}

template <class T>
void check_plan(const Device& device, Elimination elimination, const PanelPlan<InKernel<T>>& plan, Kind kind,
                int order) {
  CAPTURE(elimination, plan.width, plan.leaf_width, kind, order);
  const Specimen matrix = make_specimen(kind, order, number_type<T>);
  const auto [inverse, report] = invert_by_plan<T>(device, elimination, plan, matrix);
  check_inverse(matrix, inverse, report, number_type<T>);
}

template <class T, class Launcher>
void check_panel_kernels(const Device& device, const Launcher& launch) {
  using K = InKernel<T>;
  using enum Elimination;
  check_plan<T>(device, gauss_jordan, *gpu_plan<K>(launch, gauss_jordan, 70), Kind::random, 70);
  check_plan<T>(device, lu, relay_plan<K, 2>(launch, 64, 32), Kind::graded, 131);
  check_plan<T>(device, gauss_jordan, tall_plan<K>(launch, 96, 1), Kind::nearly_rank_one, 130);
}

/// Bits that mark an empty box must not make a block wait for ever.
template <class Launcher>
void check_panels_end_on_nan(const Device& device, const Launcher& launch) {
  Specimen matrix = make_specimen(Kind::random, 40, number_type<double>);
  for (int row = 0; row < matrix.order; ++row) matrix(row, 19) = std::bit_cast<double>(~std::uint64_t{0});
  for (const auto& plan : {relay_plan<double, 1>(launch, 64, 64), tall_plan<double>(launch, 64, 1)}) {
    const auto [inverse, report] = invert_by_plan<double>(device, Elimination::gauss_jordan, plan, matrix);
    check_singular(inverse, report, 19);
  }
}

template <class Launcher>
void check_all_panels(const Device& device, const Launcher& launch) {
  using enum Elimination;
  check_panel_kernels<float>(device, launch);
  check_panel_kernels<double>(device, launch);
  check_panel_kernels<std::complex<float>>(device, launch);
  check_panel_kernels<Complex>(device, launch);
  check_plan<double>(device, gauss_jordan, relay_plan<double, 4>(launch, 32, 32), Kind::cyclic, 97);
  check_plan<Complex>(device, gauss_jordan, relay_plan<InKernel<Complex>, 4>(launch, 64, 32), Kind::random, 140);
  check_plan<float>(device, lu, relay_plan<float, 8>(launch, 32, 32), Kind::random, 150);
  check_plan<double>(device, lu, tall_plan<double>(launch, 64, 2), Kind::cyclic, 200);
  check_plan<Complex>(device, gauss_jordan, relay_plan<InKernel<Complex>, 8>(launch, 32, 32), Kind::huge, 60);
  // With all the warps of a block.
  check_plan<Complex>(device, gauss_jordan, relay_plan<InKernel<Complex>, 1>(launch, 32, 32), Kind::random, 256);
  check_plan<double>(device, gauss_jordan, tall_plan<double>(launch, 256), Kind::graded, 521);
  check_panels_end_on_nan(device, launch);
  for (const Elimination elimination : {lu, gauss_jordan}) {
    check_plan<double>(device, elimination, hybrid_plan<double>(), Kind::nearly_rank_one, 300);
  }
}

/// Inverts matrices of the given orders in one launch. The second has a zero for its last column.
template <class T, class Launcher>
void check_batch_kernel(const Device& device, const Launcher& launch, const std::vector<Index>& orders) {
  CAPTURE(orders);
  Stream stream(device);
  const MixedBatch mixed(stream, orders);
  std::vector<Specimen> matrices;
  std::vector<T> values(mixed.entries());
  for (T* at = values.data(); const int order : orders) {
    Specimen& matrix = matrices.emplace_back(make_specimen(all_kinds[order % all_kinds.size()], order, number_type<T>));
    if (matrices.size() == 2) std::fill(matrix.values.end() - order, matrix.values.end(), 0);
    put(matrix, std::exchange(at, at + matrix.values.size()), 1, order);
  }
  Buffer<T> buffer(stream, values);
  Buffer<InverseReport> reports(stream, mixed.count());
  auto* held = reinterpret_cast<InKernel<T>*>(buffer.data());
  launch_batch<InKernel<T>>(launch, stream,
                            {held, held, reports.data(), mixed.count(), mixed.members().front().order, 0, 0,
                             mixed.members_on_device().data()});
  values = to_host(buffer);
  for (const auto [offset, index, order] : mixed.members()) {
    CAPTURE(order);
    const Specimen inverse = get(order, values.data() + offset, 1, order);
    if (index == 1) {
      check_singular(inverse, to_host(reports)[index], order - 1);
    } else {
      check_inverse(matrices[index], inverse, to_host(reports)[index], number_type<T>);
    }
  }
}

template <class T, class Launcher>
void check_batch_kernels(const Device& device, const Launcher& launch) {
  for (const std::vector<Index>& orders : std::vector<std::vector<Index>>{{4, 3, 0, 1, 2, 3},
                                                                          {5, 6, 7, 8},
                                                                          {9, 11, 13, 15, 16},
                                                                          {17, 20, 23, 29, 31, 32},
                                                                          {33, 37, 47, 64},
                                                                          {128, 65, 101},
                                                                          {139, 130}}) {
    check_batch_kernel<T>(device, launch, orders);
  }
}

template <class Launcher>
void check_all_batches(const Device& device, const Launcher& launch) {
  check_batch_kernels<float>(device, launch);
  check_batch_kernels<double>(device, launch);
  check_batch_kernels<std::complex<float>>(device, launch);
  check_batch_kernels<Complex>(device, launch);
  Launcher small_card = launch;
  small_card.limits.multiprocessors = 2;
  check_batch_kernel<double>(device, small_card, {256, 129, 201});
}

}  // namespace

TEST_CASE("the panel kernels invert on the host test device") { check_all_panels(Device::cpu(1), fibers); }

TEST_CASE("the batch kernels invert on the host test device") { check_all_batches(Device::cpu(1), fibers); }

#ifdef FF_WITH_CUDA
TEST_CASE("the panel kernels invert on a card", "[card]") {
  for (const Device& card : cards()) check_all_panels(card, GpuLauncher{cuda::limits(card.ordinal())});
}

TEST_CASE("the batch kernels invert on a card", "[card]") {
  for (const Device& card : cards()) check_all_batches(card, GpuLauncher{cuda::limits(card.ordinal())});
}
#endif

TEST_CASE("a card too small for a panel has no plan") {
  CHECK(gpu_plan<double>(fibers, Elimination::gauss_jordan, 8192).has_value());
  CHECK_FALSE(gpu_plan<double>(fibers, Elimination::gauss_jordan, 8193).has_value());
}

}  // namespace fieldfare::testing

// Element matrices on a GPU. A block takes a batch of cells, and makes a geometry tensor with each thread. Then each
// thread keeps the reference terms of one slot in registers, and walks through the batch.
#pragma once

#include <algorithm>
#include <bit>

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/device/intrinsics.hpp"
#include "fieldfare/device/launch.hpp"
#include "fieldfare/kernels/integrate/integrate.hpp"
#include "fieldfare/kernels/integrate/slot.hpp"

namespace fieldfare::kernels::integration {

template <class Medium, class Real, int kDim>
struct IntegrateBatches {
  static constexpr int threads = 256;
  /// A 3 x 3 block in double precision needs more than 64 registers.
  static constexpr int blocks_per_multiprocessor = Medium::components(kDim) == 3 && sizeof(Real) == 8 ? 3 : 4;

  /// Packs need a number of entries that they divide. In elasticity they would take too many registers.
  using V = std::conditional_t<kDim == 3 && Medium::components(kDim) == 1, Lanes<Real>, Real>;
  using Slot = integration::Slot<Medium, Real, kDim, V>;

  struct alignas(pack_bytes) Aligned {
    typename Slot::Tensor tensor;
  };
  /// An odd number of packs, so that neighbours lie in different banks of shared memory.
  static constexpr int tensor_bytes = (sizeof(Aligned) / pack_bytes | 1) * pack_bytes;
  static constexpr int edge_numbers = kDim * kDim;

  Medium medium;
  int nodes;
  const V* reference;
  const Real* edges;
  Real* matrices;
  Index cells;
  int batch;
  int concurrent;
  bool interleaved;

  /// The tensors; then the edges, and later in their place the matrices.
  static int shared_bytes_per_cell(int nodes, bool interleaved) {
    return tensor_bytes + sizeof(Real) * (interleaved ? edge_numbers : Slot::matrix_size(nodes));
  }

  FF_DEVICE void operator()() const {
    const Index first = Index{block_index()} * batch;
    const int count = static_cast<int>(cells - first < batch ? cells - first : batch);

    auto* staged = reinterpret_cast<Real*>(tensor_at(batch));

    const Real* own_edges = edges + first * edge_numbers;
    for (int i = thread_index(); i < count * edge_numbers; i += threads) copy_async(staged + i, own_edges + i, true);
    await_copies();
    sync_block();
    for (int cell = thread_index(); cell < count; cell += threads) {
      *tensor_at(cell) = {Slot::tensor_of(staged + Index{cell} * edge_numbers, medium)};
    }
    sync_block();

    Real* own_matrices = matrices + first * Slot::matrix_size(nodes);
    if (interleaved) return contract(count, own_matrices);
    contract(count, staged);
    sync_block();
    copy_out(staged, count * Slot::matrix_size(nodes), own_matrices);
  }

  FF_DEVICE static Aligned* tensor_at(int cell) {
    return reinterpret_cast<Aligned*>(shared_memory() + Index{cell} * tensor_bytes);
  }

  /// Neighbouring threads take neighbouring slots, and after a cell's last, the next cell's first.
  FF_DEVICE void contract(int count, Real* to) const {
    const int slots = Slot::count(nodes), size = Slot::matrix_size(nodes);
    for (int item = thread_index(); item < concurrent * slots; item += threads) {
      const Slot slot(reference, nodes, item % slots);
      for (int cell = item / slots; cell < count; cell += concurrent) {
        const Aligned own = *tensor_at(cell);
        slot.write(own.tensor, to + Index{cell} * size);
      }
    }
  }

  FF_DEVICE static void copy_out(const Real* from, int size, Real* to) {
    constexpr int width = Pack<Real>::width;
    const int packs = reinterpret_cast<std::uintptr_t>(to) % pack_bytes == 0 ? size / width : 0;
    FF_ROLLED for (int i = thread_index(); i < packs; i += threads) {
      store_whole(reinterpret_cast<Pack<Real>*>(to) + i, load<Pack<Real>>(from + Index{i} * width));
    }
    FF_ROLLED for (int i = packs * width + thread_index(); i < size; i += threads) to[i] = from[i];
  }
};

template <int kDim, class Real, class Medium, class Launcher>
void integrate_on_gpu(Stream& stream, const Launcher& launch, int order, const Medium& medium, Span<const Real> edges,
                      Span<Real> matrices, const IntegrationTuning& tuning) {
  using Kernel = IntegrateBatches<Medium, Real, kDim>;
  using Slot = typename Kernel::Slot;
  const int nodes = lagrange_nodes<kDim>(order);

  // The blocks of elasticity would be stored in short pieces, so they are put together in shared memory.
  const bool aligned = !Slot::stores_packs || std::bit_cast<std::uintptr_t>(matrices.data()) % pack_bytes == 0;
  const bool interleaved = aligned && tuning.interleaved.value_or(Slot::components == 1);
  // With this much from each, a multiprocessor's blocks have enough on its way to memory to hide the latency.
  constexpr int bytes_per_block = 40 << 10, shared_bytes = 48 << 10;
  const int ample = std::bit_floor(bytes_per_block / (sizeof(Real) * Slot::matrix_size(nodes)));
  const int shared_per_cell = Kernel::shared_bytes_per_cell(nodes, interleaved);
  const int batch = std::min(tuning.batch.value_or(ample), shared_bytes / shared_per_cell);
  const int concurrent = std::min(tuning.concurrent.value_or(std::max(Kernel::threads / Slot::count(nodes), 1)), batch);

  const Buffer<typename Kernel::V> reference(stream, reference_tensor<Medium, kDim, Real, typename Kernel::V>(order));
  const Index cells = edges.size() / Kernel::edge_numbers;
  launch(stream, {static_cast<int>(divide_up<Index>(cells, batch)), batch * shared_per_cell},
         Kernel{medium, nodes, reference.data(), edges.data(), matrices.data(), cells, batch, concurrent, interleaved});
}

}  // namespace fieldfare::kernels::integration

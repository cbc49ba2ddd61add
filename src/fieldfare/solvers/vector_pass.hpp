// One pass over several interleaved vectors, which updates them and sums over each. Each vector also has `Scalars` in
// device memory. A pass is a functor with
//   Sums visit(Entry, const Scalars&)          called once for each entry; Sums is a Totals, or void
//   void finish(int vector, Scalars&, Sums)    called once for each vector after all visits, if there are sums
// The order of summation depends only on the shape and the device, so results have the same bits on every run.
#pragma once

#include <algorithm>

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/device/intrinsics.hpp"
#include "fieldfare/device/launch.hpp"

namespace fieldfare::solvers {

inline constexpr int most_vectors_in_pass = 16;

struct Entry {
  Index at;  ///< row * count + vector
  Index row;
  int vector;
};

template <class S, int kCount>
struct Totals {
  S values[kCount];

  FF_HD S operator[](int i) const { return values[i]; }
  FF_HD void operator+=(const Totals& other) {
    FF_ALWAYS_UNROLL for (int i = 0; i < kCount; ++i) values[i] = values[i] + other.values[i];
  }
};

template <class Pass, class Scalars>
using SumsOf = decltype(std::declval<Pass>().visit(Entry{}, Scalars{}));

/// A thread keeps to one vector. The block that ends last adds up the sums of all.
template <class Pass, class Scalars>
struct PassKernel {
  static constexpr int threads = 256, blocks_per_multiprocessor = 4;
  using Sums = SumsOf<Pass, Scalars>;

  Pass pass;
  Scalars* scalars;
  Index rows;
  int count;
  Sums* block_sums;
  int* finished_blocks;  ///< Zero before and after.

  static constexpr int shared_bytes() {
    if constexpr (std::is_void_v<Sums>) {
      return 0;
    } else {
      return threads * sizeof(Sums) + sizeof(int);
    }
  }

  FF_DEVICE void operator()() const {
    if constexpr (std::is_void_v<Sums>) {
      walk([&](Entry entry, const auto& own) { pass.visit(entry, own); });
    } else {
      Sums sums{};
      walk([&](Entry entry, const auto& own) { sums += pass.visit(entry, own); });
      sums = sum_over_block(sums);
      if (lane() == 0) block_sums[block_index() * count + vector()] = sums;
      if (!is_last_block()) return;
      sums = {};
      for (int block = lane(); block < block_count() && lane() < lanes(); block += lanes()) {
        sums += load_fresh(block_sums + block * count + vector());
      }
      sums = sum_over_block(sums);
      if (lane() == 0) pass.finish(vector(), scalars[vector()], sums);
    }
  }

  FF_DEVICE int vector() const { return thread_index() % count; }
  /// A block has `lanes` threads for each vector, and a few may be left over.
  FF_DEVICE int lane() const { return thread_index() / count; }
  FF_DEVICE int lanes() const { return threads / count; }

  template <class Visit>
  FF_DEVICE void walk(Visit visit) const {
    if (lane() >= lanes()) return;
    const int own_vector = vector();
    const Scalars own = scalars[own_vector];
    const Index stride = Index{block_count()} * lanes();
    for (Index row = Index{block_index()} * lanes() + lane(); row < rows; row += stride) {
      visit(Entry{row * count + own_vector, row, own_vector}, own);
    }
  }

  /// Right in lane 0.
  template <class Value>
  FF_DEVICE Value sum_over_block(Value value) const {
    auto* shared = reinterpret_cast<Value*>(shared_memory());
    for (int left = lanes(); left > 1;) {
      const int kept = (left + 1) / 2;
      if (lane() >= kept && lane() < left) shared[thread_index()] = value;
      sync_block();
      if (lane() + kept < left) value += shared[thread_index() + kept * count];
      left = kept;
    }
    return value;
  }

  FF_DEVICE bool is_last_block() const {
    int& earlier_blocks = *reinterpret_cast<int*>(shared_memory() + shared_bytes() - sizeof(int));
    fence();
    sync_block();
    if (thread_index() == 0) {
      earlier_blocks = take_from(*finished_blocks, 1);
      if (earlier_blocks == block_count() - 1) *finished_blocks = 0;
      fence();
    }
    sync_block();
    return earlier_blocks == block_count() - 1;
  }
};

/// Runs passes over vectors of one shape, and owns their scratch.
class VectorPasses {
 public:
  VectorPasses(Stream& stream, Index rows, int count) : stream_(stream), rows_(rows), count_(count) {
    FF_ASSERT(count >= 1 && count <= most_vectors_in_pass);
    if constexpr (built_with_cuda) {
      if (stream.device().is_gpu()) limits_ = cuda::limits(stream.device().ordinal());
    }
    parts_ = std::clamp<Index>(rows * count / least_entries_in_part, 1, most_parts);
    part_sums_ = Buffer<char>(stream, Index{parts_} * count * most_sum_bytes, unset);
    finished_blocks_ = Buffer<int>(stream, 1);
  }

  template <class Pass, class Scalars>
  void run(const Pass& pass, Scalars* scalars) {
    if constexpr (built_with_cuda) {
      if (stream_.device().is_gpu()) return launch(GpuLauncher{limits_}, pass, scalars);
    }
    run_on_cpu(pass, scalars);
  }

  template <class Launcher, class Pass, class Scalars>
  void launch(const Launcher& launcher, const Pass& pass, Scalars* scalars) {
    constexpr int waves_fill = 24;  // Whole waves, whether a multiprocessor holds 4, 6 or 8 blocks.
    using Kernel = PassKernel<Pass, Scalars>;
    launcher(stream_, {std::min(parts_, waves_fill * launcher.limits.multiprocessors), Kernel::shared_bytes()},
             Kernel{pass, scalars, rows_, count_, part_sums<typename Kernel::Sums>(), finished_blocks_.data()});
  }

 private:
  static constexpr int least_entries_in_part = 2048, most_parts = 4096, most_sum_bytes = 32;
  static constexpr int least_parts_for_threads = 8;

  template <class Sums>
  Sums* part_sums() {
    if constexpr (!std::is_void_v<Sums>) static_assert(sizeof(Sums) <= most_sum_bytes);
    return reinterpret_cast<Sums*>(part_sums_.data());
  }

  template <class Pass, class Scalars>
  void run_on_cpu(const Pass& pass, Scalars* scalars) {
    using Sums = SumsOf<Pass, Scalars>;
#pragma omp parallel for num_threads(stream_.device().threads()) if (parts_ >= least_parts_for_threads)
    for (int part = 0; part < parts_; ++part) {
      if (count_ == 1) {
        run_part<1>(pass, scalars, part);
      } else {
        run_part<0>(pass, scalars, part);
      }
    }
    if constexpr (!std::is_void_v<Sums>) {
      for (int vector = 0; vector < count_; ++vector) {
        Sums sums{};
        for (int part = 0; part < parts_; ++part) sums += part_sums<Sums>()[part * count_ + vector];
        pass.finish(vector, scalars[vector], sums);
      }
    }
  }

  /// `kCount` is the number of vectors, or zero for any. Local copies let the compiler keep them in registers.
  template <int kCount, class Pass, class Scalars>
  void run_part(const Pass pass, const Scalars* scalars, int part) {
    using Sums = SumsOf<Pass, Scalars>;
    constexpr int room = kCount > 0 ? kCount : most_vectors_in_pass;
    const int count = kCount > 0 ? kCount : count_;
    Scalars own[room];
    std::copy_n(scalars, count, own);
    const auto walk = [&](auto visit) {
      const Index end = rows_ * (part + 1) / parts_;
      for (Index row = rows_ * part / parts_; row < end; ++row) {
        for (int vector = 0; vector < count; ++vector) visit(Entry{row * count + vector, row, vector});
      }
    };
    if constexpr (std::is_void_v<Sums>) {
      walk([&](Entry entry) { pass.visit(entry, own[entry.vector]); });
    } else {
      Sums sums[room]{};
      walk([&](Entry entry) { sums[entry.vector] += pass.visit(entry, own[entry.vector]); });
      std::copy_n(sums, count, part_sums<Sums>() + part * count);
    }
  }

  Stream& stream_;
  Index rows_;
  int count_;
  int parts_;  ///< Of the rows: each is a block on a GPU, or a task on a CPU.
  GpuLimits limits_;
  Buffer<char> part_sums_;
  Buffer<int> finished_blocks_;
};

}  // namespace fieldfare::solvers

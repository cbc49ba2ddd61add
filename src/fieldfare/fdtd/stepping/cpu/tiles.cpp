#include "fieldfare/fdtd/stepping/cpu/tiles.hpp"

#include <omp.h>

#include <atomic>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "fieldfare/device/instruction_set.hpp"

namespace fieldfare::fdtd::cpu {
namespace {

/// Spins for some microseconds, and from then on offers the core to whichever thread is being waited for.
class Patience {
 public:
  void wait() {
    if (spins_left_ == 0) return std::this_thread::yield();
    --spins_left_;
    relax();
  }

 private:
  int spins_left_ = 200;
};

/// One tile in one pass.
struct Task {
  Int3 tile{};
  int pass = 0;
};

/// Tasks that can start, oldest first.
class alignas(cache_line) ReadyQueue {
 public:
  void push(const Task& task) {
    const std::lock_guard guard(*this);
    tasks_.push_back(task);
    empty_.store(false, std::memory_order_relaxed);
  }

  std::optional<Task> pop() {
    if (empty_.load(std::memory_order_relaxed)) return {};
    const std::lock_guard guard(*this);
    if (tasks_.empty()) return {};
    const Task task = tasks_.front();
    tasks_.pop_front();
    empty_.store(tasks_.empty(), std::memory_order_relaxed);
    return task;
  }

  // A mutex would put a thread to sleep for longer than a small tile takes.
  void lock() {
    for (Patience patience; locked_.exchange(true, std::memory_order_acquire);) patience.wait();
  }
  void unlock() { locked_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> locked_ = false;
  std::atomic<bool> empty_ = true;
  std::deque<Task> tasks_;
};

/// A task waits for the three tiles below it in its own pass, and for the highest tile that it overlaps in the pass
/// before. There are no barriers: whoever finishes the last of those queues the task, and idle threads take tasks from
/// the others' queues.
class TileGraph {
 public:
  TileGraph(const Int3& places, int steps, const Tiling& tiling)
      : size_(tiling.size), steps_(steps), passes_(divide_up(steps, tiling.depth)), queues_(tiling.threads) {
    const int depth = divide_up(steps, passes_);
    for (int axis = 0; axis < 3; ++axis) {
      last_[axis] = tile_counts(places, size_, depth)[axis] - 1;
      reach_[axis] = divide_up(depth, size_[axis]);
    }
    arrivals_ = std::vector<Arrivals>(number(last_) + 1);
    queues_[0].push({});
  }

  void work(int thread, const std::function<void(const Tile&)>& advance) {
    while (std::optional<Task> task = find_task(thread)) {
      for (; task; task = finish(*task, queues_[thread])) advance(tile_of(*task));
    }
  }

 private:
  struct alignas(cache_line) Arrivals {
    std::atomic<int> count = 0;  ///< Of finished prerequisites, over all passes.
  };

  [[nodiscard]] Index number(const Int3& tile) const {
    return (Index{tile[0]} * (last_[1] + 1) + tile[1]) * (last_[2] + 1) + tile[2];
  }

  [[nodiscard]] Tile tile_of(const Task& task) const {
    Tile tile{.steps = {task.pass * steps_ / passes_, (task.pass + 1) * steps_ / passes_}};
    for (int axis = 0; axis < 3; ++axis) {
      tile.places[axis] = {task.tile[axis] * size_[axis], (task.tile[axis] + 1) * size_[axis]};
    }
    return tile;
  }

  std::optional<Task> find_task(int thread) {
    for (Patience patience; !done_.load(std::memory_order_acquire); patience.wait()) {
      for (std::size_t i = 0; i < queues_.size(); ++i) {
        if (const auto task = queues_[(thread + i) % queues_.size()].pop()) return task;
      }
    }
    return {};
  }

  /// Counts a finished prerequisite of the task, and says whether it was the last.
  bool arrive(const Task& task) {
    const int below = (task.tile[0] > 0) + (task.tile[1] > 0) + (task.tile[2] > 0);
    const int count = arrivals_[number(task.tile)].count.fetch_add(1, std::memory_order_acq_rel) + 1;
    return count == (task.pass + 1) * below + task.pass;
  }

  void release(const Task& task, ReadyQueue& queue) {
    if (arrive(task)) queue.push(task);
  }

  /// The tiles whose reach ends at this one: at most one, but at the upper faces of the grid.
  void release_next_pass(const Task& task, ReadyQueue& queue) {
    Int3 from, to;
    for (int axis = 0; axis < 3; ++axis) {
      from[axis] = std::max(0, task.tile[axis] - reach_[axis]);
      to[axis] = task.tile[axis] == last_[axis] ? last_[axis] : task.tile[axis] - reach_[axis];
    }
    for (int x = from[0]; x <= to[0]; ++x) {
      for (int y = from[1]; y <= to[1]; ++y) {
        for (int z = from[2]; z <= to[2]; ++z) release({{x, y, z}, task.pass + 1}, queue);
      }
    }
  }

  /// Returns the next tile along z if that can start: this thread goes on with it, having its planes in the cache.
  std::optional<Task> finish(const Task& task, ReadyQueue& queue) {
    const auto above = [&](int axis) {
      Task next = task;
      ++next.tile[axis];
      return next;
    };
    for (int axis = 0; axis < 2; ++axis) {
      if (task.tile[axis] < last_[axis]) release(above(axis), queue);
    }
    if (task.pass + 1 < passes_) {
      release_next_pass(task, queue);
    } else if (task.tile == last_) {
      done_.store(true, std::memory_order_release);
    }
    if (task.tile[2] < last_[2] && arrive(above(2))) return above(2);
    return {};
  }

  Int3 size_;
  Int3 last_{};
  Int3 reach_{};  ///< How many tiles a pass slides by.
  int steps_;
  int passes_;
  std::vector<ReadyQueue> queues_;
  std::vector<Arrivals> arrivals_;
  std::atomic<bool> done_ = false;
};

}  // namespace

void for_each_tile(const Int3& places, int steps, const Tiling& tiling, int team,
                   const std::function<void(const Tile&)>& advance) {
  TileGraph graph(places, steps, tiling);
#pragma omp parallel num_threads(std::max(team, tiling.threads)) if (tiling.threads > 1)
  if (omp_get_thread_num() < tiling.threads) {
    const FlushDenormals flush;
    graph.work(omp_get_thread_num(), advance);
  }
}

}  // namespace fieldfare::fdtd::cpu

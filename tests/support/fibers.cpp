#include "support/fibers.hpp"

#include <algorithm>
#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>
#include <cstring>
#include <list>
#include <numeric>
#include <random>
#include <span>

#include "fieldfare/base/error.hpp"
#include "fieldfare/device/intrinsics.hpp"

namespace fieldfare::testing {
namespace {

using boost::context::fiber;

constexpr int guard_bytes = 1024;
constexpr char poison = -1;  // All bits set is a NaN in both precisions.

struct Barrier {
  int members = 0;
  int arrived = 0;
  Index round = 0;

  void release_if_full() {
    if (arrived < members) return;
    arrived = 0;
    ++round;
  }
};

struct Warp {
  Barrier barrier;
  Letter offered[2][warp_size] = {};  ///< By the round's parity: a thread may be one round ahead of another.
};

struct Copy {
  void* to;
  Letter bytes;
  int size;
};

struct Block;

struct Thread {
  Block* block = nullptr;
  int index = 0;
  fiber context;
  const Barrier* waits_at = nullptr;
  Index waits_in_round = 0;
  std::vector<Copy> copies;
};

struct Block {
  int index = 0;
  int count = 0;  ///< Of the launch.
  std::vector<char> shared;
  Barrier barrier;
  Barrier warps_barrier;
  std::vector<Warp> warps;
  std::vector<Thread> threads;
};

Thread* running = nullptr;
fiber scheduler;
bool made_progress = false;

void yield() { scheduler = std::move(scheduler).resume(); }

void arrive_and_wait(Barrier& barrier) {
  made_progress = true;
  running->waits_at = &barrier;
  running->waits_in_round = barrier.round;
  ++barrier.arrived;
  barrier.release_if_full();
  yield();
}

Warp& own_warp() { return running->block->warps[running->index / warp_size]; }

const Letter* offer_to_warp(const Letter& value) {
  Warp& warp = own_warp();
  FF_ASSERT(warp.barrier.members == warp_size);
  Letter* offered = warp.offered[warp.barrier.round % 2];
  offered[running->index % warp_size] = value;
  arrive_and_wait(warp.barrier);
  return offered;
}

void start_block(Block& block, int threads, int shared_bytes, const std::function<void()>& kernel) {
  static boost::context::pooled_fixedsize_stack stacks(std::size_t{64} << 10);
  block.shared.assign(shared_bytes + guard_bytes, poison);
  block.barrier.members = threads;
  block.warps.assign(threads / warp_size, {.barrier = {.members = warp_size}});
  block.threads.resize(threads);
  for (int index = 0; index < threads; ++index) {
    block.threads[index].block = &block;
    block.threads[index].index = index;
    block.threads[index].context = fiber(std::allocator_arg, stacks, [&kernel](fiber&& caller) {
      scheduler = std::move(caller);
      kernel();
      made_progress = true;
      for (Barrier* barrier : {&running->block->barrier, &own_warp().barrier}) {
        --barrier->members;
        barrier->release_if_full();
      }
      return std::move(scheduler);
    });
  }
}

/// Gives each warp, in shuffled order, a random number of turns, so that some run far ahead of others.
void take_turns(Block& block, std::minstd_rand& random) {
  std::vector<int> warps(block.warps.size());
  std::iota(warps.begin(), warps.end(), 0);
  std::ranges::shuffle(warps, random);
  for (const int warp : warps) {
    for (int turns = random() % 2 == 0 ? 1 : 16; turns > 0; --turns) {
      const int flip = static_cast<int>(random() % warp_size);
      for (int lane = 0; lane < warp_size; ++lane) {
        Thread& thread = block.threads[warp * warp_size + (lane ^ flip)];
        if (!thread.context || (thread.waits_at != nullptr && thread.waits_at->round == thread.waits_in_round))
          continue;
        thread.waits_at = nullptr;
        running = &thread;
        thread.context = std::move(thread.context).resume();
      }
    }
  }
}

bool has_ended(const Block& block) {
  if (block.barrier.members > 0) return false;
  FF_ASSERT(
      std::all_of(block.shared.end() - guard_bytes, block.shared.end(), [](char byte) { return byte == poison; }));
  return true;
}

}  // namespace

void run_on_fibers(const LaunchShape& shape, int threads, const std::function<void()>& kernel) {
  static std::minstd_rand random;
  std::vector<int> waiting(shape.blocks);
  std::iota(waiting.begin(), waiting.end(), 0);
  std::ranges::shuffle(waiting, random);
  std::list<Block> alive;
  for (int idle_rounds = 0; !waiting.empty() || !alive.empty();) {
    for (; !waiting.empty() && (shape.resident || alive.size() < 2); waiting.pop_back()) {
      start_block(alive.emplace_back(Block{.index = waiting.back(), .count = shape.blocks}), threads,
                  shape.shared_bytes, kernel);
    }
    made_progress = false;
    for (Block& block : alive) take_turns(block, random);
    alive.remove_if(has_ended);
    // A thread may poll many times between two barriers and still be getting on.
    idle_rounds = made_progress ? 0 : idle_rounds + 1;
    if (idle_rounds > 1000) throw std::runtime_error("The kernel's threads wait for one another for ever.");
  }
}

void FiberLauncher::require_within_limits(const LaunchShape& shape) const {
  FF_ASSERT(shape.shared_bytes <= limits.shared_bytes);
  FF_ASSERT(!shape.resident || shape.blocks <= limits.multiprocessors);
}

}  // namespace fieldfare::testing

namespace fieldfare {

using namespace testing;

int thread_index() { return running->index; }
int block_index() { return running->block->index; }
int block_count() { return running->block->count; }
char* shared_memory() { return running->block->shared.data(); }
void sync_block() { arrive_and_wait(running->block->barrier); }

void sync_warps(int count) {
  Barrier& barrier = running->block->warps_barrier;
  barrier.members = count * warp_size;
  arrive_and_wait(barrier);
}

void sync_warp() { arrive_and_wait(own_warp().barrier); }

void shuffle(void* value, int bytes, int lane) {
  for (int done = 0; done < bytes; done += sizeof(Letter)) {
    char* part = static_cast<char*>(value) + done;
    const int size = std::min<int>(bytes - done, sizeof(Letter));
    Letter own{};
    std::memcpy(&own, part, size);
    std::memcpy(part, offer_to_warp(own) + lane, size);
  }
}

unsigned warp_or(unsigned bits) {
  for (const Letter& other : std::span(offer_to_warp({bits}), warp_size)) bits |= other.words[0];
  return bits;
}

unsigned warp_max(unsigned value) {
  for (const Letter& other : std::span(offer_to_warp({value}), warp_size)) value = std::max(value, other.words[0]);
  return value;
}

void copy_async(void* to, const void* from, bool valid, int bytes) {
  Copy& copy = running->copies.emplace_back(Copy{to, {}, bytes});
  if (valid) std::memcpy(&copy.bytes, from, bytes);
  std::memset(to, poison, bytes);
}

void await_copies() {
  for (const Copy& copy : running->copies) std::memcpy(copy.to, &copy.bytes, copy.size);
  running->copies.clear();
}

void post(Letter* box, const Letter& letter) {
  made_progress = true;
  *box = letter;
}

Letter poll(const Letter* box) {
  yield();
  return *box;
}

void post(int* box, int value) {
  made_progress = true;
  *box = value;
}

int poll(const int* box) {
  yield();
  return *box;
}

}  // namespace fieldfare

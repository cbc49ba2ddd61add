// The few things that a kernel with cooperating threads may ask of a GPU. Outside nvcc they are only declared: the
// host test device defines them, and so runs such kernels unchanged.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "fieldfare/base/pack.hpp"
#include "fieldfare/base/types.hpp"

namespace fieldfare {

inline constexpr int warp_size = 32;

/// Sixteen bytes that one block hands to another in a single indivisible access.
struct alignas(16) Letter {
  std::uint32_t words[4];
};

#ifndef __CUDACC__

int thread_index();
int block_index();
int block_count();
/// The block's dynamic shared memory, aligned to 16 bytes.
char* shared_memory();
void sync_block();
/// A barrier for the `count` warps of the block that have not returned. They may reach it in different code.
void sync_warps(int count);

// Every thread of a warp must take part in these.
void sync_warp();
/// The value of that lane, modulo the warp's size.
void shuffle(void* value, int bytes, int lane);
template <class T>
T shuffle(T value, int lane) {
  shuffle(&value, sizeof(T), lane & (warp_size - 1));
  return value;
}
template <class T>
T shuffle_xor(T value, int mask) {
  return shuffle(value, thread_index() ^ mask);
}
/// The value of the thread `distance` lanes on, or this thread's own if there is none.
template <class T>
T shuffle_down(T value, int distance) {
  const int lane = thread_index() % warp_size + distance;
  return shuffle(value, lane >= 0 && lane < warp_size ? lane : thread_index());
}
template <class T>
T shuffle_up(T value, int distance) {
  return shuffle_down(value, -distance);
}
unsigned warp_max(unsigned value);
unsigned warp_or(unsigned bits);
/// A bit for each lane that says yes.
inline unsigned ballot(bool vote) { return warp_or(vote ? 1U << thread_index() % warp_size : 0); }

inline int count_bits(unsigned bits) { return std::popcount(bits); }
/// There must be one.
inline int lowest_bit(unsigned bits) { return std::countr_zero(bits); }

/// The same integer, or pointer into shared memory, which the compiler will now keep and not compute again.
template <class T>
T held_in_register(T value) {
  return value;
}

/// The same pointer into device memory, to which the compiler will now add offsets, and not to its parts.
template <class T>
const T* held_as_base(const T* pointer) {
  return pointer;
}

/// Stores a field so that it is the first to leave L2. Fields would otherwise push out the tables, and the code
/// of rare turns, which then comes from device memory a few instructions at a time.
template <class Real>
void store_passing(Pack<Real>* to, Pack<Real> value) {
  *to = value;
}

/// Reads 2, 4, 8 or 16 bytes that are needed only once, so that they are the first to leave the caches.
template <class T>
T load_passing(const T* from) {
  return *from;
}

/// Starts a copy of 4, 8 or 16 bytes from device to shared memory, or of zeros if not `valid`.
void copy_async(void* to, const void* from, bool valid, int bytes);
template <class T>
void copy_async(T* to, const T* from, bool valid) {
  copy_async(to, from, valid, sizeof(T));
}
/// Waits for all of this thread's copies.
void await_copies();
/// A hint, the same from every thread of a warp, that so many bytes will soon be read. Both are multiples of 16.
inline void prefetch_for_warp(const void* /*from*/, int /*bytes*/) {}
/// The same for one thread, and the few bytes around an address. They come into L1.
inline void prefetch(const void* /*from*/) {}

/// The lanes that are running together now. After a loop that polls, they go on apart unless they `rejoin`.
inline unsigned lanes_together() { return 0; }
inline void rejoin(unsigned /*lanes*/) {}

/// Adds to an integer that other threads add to as well, and gives its value before.
template <class Integer>
Integer take_from(Integer& counter, Integer count) {
  return (counter += count) - count;
}
/// `take_from(counter, 1)`, for one thread of a warp. That goes on until it needs the result.
inline int draw_ticket(int& counter) { return counter++; }
/// Other blocks see this thread's earlier writes before its later ones, and it reads in order too.
inline void fence() {}
/// Adds one to a counter. Whoever polls the new count can read past L1 what this block wrote before its last barrier.
/// Unlike `fence`, this keeps what L1 holds.
inline void count_finished(int& counter) { ++counter; }
/// Reads past L1, for what another block of the same launch wrote.
template <class T>
T load_fresh(const T* from) {
  return *from;
}
/// A kernel launched as `early` calls this before it touches memory that the kernel before it uses.
inline void await_earlier_kernel() {}
/// Lets an `early` kernel start once every block has come here.
inline void admit_next_kernel() {}

void post(Letter* box, const Letter& letter);
/// Reads past the caches, so that polling sees another block's `post`.
Letter poll(const Letter* box);
void post(int* box, int value);
int poll(const int* box);

#else

FF_DEVICE int thread_index() { return threadIdx.x; }
FF_DEVICE int block_index() { return blockIdx.x; }
FF_DEVICE int block_count() { return gridDim.x; }
FF_DEVICE char* shared_memory() {
  extern __shared__ __align__(16) char dynamic_shared[];
  return dynamic_shared;
}
FF_DEVICE void sync_block() { __syncthreads(); }
FF_DEVICE void sync_warps(int count) { asm volatile("barrier.sync 1, %0;" ::"r"(count * warp_size) : "memory"); }

FF_DEVICE void sync_warp() { __syncwarp(); }

template <class T, class Move>
FF_DEVICE T by_words(T value, Move move) {
  unsigned words[divide_up<int>(sizeof(T), 4)] = {};
  memcpy(words, &value, sizeof(T));
  // By index: a range-for would send the words through local memory.
  FF_UNROLL for (unsigned i = 0; i < sizeof words / 4; ++i) words[i] = move(words[i]);
  memcpy(&value, words, sizeof(T));
  return value;
}
template <class T>
FF_DEVICE T shuffle(T value, int lane) {
  return by_words(value, [&](unsigned word) { return __shfl_sync(~0U, word, lane); });
}
template <class T>
FF_DEVICE T shuffle_xor(T value, int mask) {
  return by_words(value, [&](unsigned word) { return __shfl_xor_sync(~0U, word, mask); });
}
template <class T>
FF_DEVICE T shuffle_down(T value, int distance) {
  return by_words(value, [&](unsigned word) { return __shfl_down_sync(~0U, word, distance); });
}
template <class T>
FF_DEVICE T shuffle_up(T value, int distance) {
  return by_words(value, [&](unsigned word) { return __shfl_up_sync(~0U, word, distance); });
}

FF_DEVICE unsigned ballot(bool vote) { return __ballot_sync(~0U, vote); }
FF_DEVICE int count_bits(unsigned bits) { return __popc(bits); }
FF_DEVICE int lowest_bit(unsigned bits) { return __ffs(bits) - 1; }

FF_DEVICE unsigned warp_max(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(~0U, value);
#else
  for (int distance = 1; distance < warp_size; distance *= 2) value = max(value, shuffle_xor(value, distance));
  return value;
#endif
}

FF_DEVICE unsigned warp_or(unsigned bits) {
#if __CUDA_ARCH__ >= 800
  return __reduce_or_sync(~0U, bits);
#else
  for (int distance = 1; distance < warp_size; distance *= 2) bits |= __shfl_xor_sync(~0U, bits, distance);
  return bits;
#endif
}

FF_DEVICE unsigned held_in_register(unsigned value) { return __shfl_xor_sync(~0U, value, 0); }
template <class T>
FF_DEVICE T* held_in_register(T* shared) {
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  return static_cast<T*>(__cvta_shared_to_generic(held_in_register(address)));
}

template <class T>
FF_DEVICE const T* held_as_base(const T* pointer) {
  asm("" : "+l"(pointer));
  __builtin_assume(__isGlobal(pointer));
  return pointer;
}

FF_DEVICE void store_passing(Pack<float>* to, Pack<float> value) {
  __stcs(reinterpret_cast<float4*>(to), {value[0], value[1], value[2], value[3]});
}
FF_DEVICE void store_passing(Pack<double>* to, Pack<double> value) {
  __stcs(reinterpret_cast<double2*>(to), {value[0], value[1]});
}

template <class T>
FF_DEVICE T load_passing(const T* from) {
  if constexpr (std::is_arithmetic_v<T>) {
    return __ldcs(from);
  } else {
    static_assert(alignof(T) == sizeof(double2));
    const double2 words = __ldcs(reinterpret_cast<const double2*>(from));
    T value;
    memcpy(&value, &words, sizeof(T));
    return value;
  }
}

#if __CUDA_ARCH__ >= 800
template <class T>
FF_DEVICE void copy_async(T* to, const T* from, bool valid) {
  const auto target = static_cast<unsigned>(__cvta_generic_to_shared(to));
  if constexpr (sizeof(T) == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(target), "l"(from), "r"(valid ? 16 : 0)
                 : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(target), "l"(from), "n"(sizeof(T)),
                 "r"(valid ? int{sizeof(T)} : 0)
                 : "memory");
  }
}
FF_DEVICE void await_copies() { asm volatile("cp.async.wait_all;" ::: "memory"); }
#else
template <class T>
FF_DEVICE void copy_async(T* to, const T* from, bool valid) {
  *to = valid ? *from : T{};
}
FF_DEVICE void await_copies() {}
#endif

FF_DEVICE void prefetch_for_warp([[maybe_unused]] const void* from, [[maybe_unused]] int bytes) {
#if __CUDA_ARCH__ >= 900
  asm volatile("{.reg .pred p; elect.sync _|p, -1; @p cp.async.bulk.prefetch.L2.global [%0], %1;}" ::"l"(from),
               "r"(bytes));
#endif
}

FF_DEVICE void prefetch(const void* from) { asm volatile("prefetch.global.L1 [%0];" ::"l"(from)); }

FF_DEVICE unsigned lanes_together() { return __activemask(); }
FF_DEVICE void rejoin(unsigned lanes) { __syncwarp(lanes); }

template <class Integer>
FF_DEVICE Integer take_from(Integer& counter, Integer count) {
  using Word = std::conditional_t<sizeof(Integer) == 8, unsigned long long, unsigned>;
  return atomicAdd(reinterpret_cast<Word*>(&counter), static_cast<Word>(count));
}
FF_DEVICE int draw_ticket(int& counter) { return atomicInc(reinterpret_cast<unsigned*>(&counter), 0x7ffffffe); }
FF_DEVICE void fence() { __threadfence(); }
FF_DEVICE void count_finished(int& counter) {
  asm volatile("red.release.gpu.global.add.s32 [%0], 1;" ::"l"(&counter) : "memory");
}
template <class T>
FF_DEVICE T load_fresh(const T* from) {
  using Word =
      std::conditional_t<alignof(T) % 16 == 0, uint4, std::conditional_t<alignof(T) % 8 == 0, uint2, unsigned>>;
  Word words[sizeof(T) / sizeof(Word)];
  FF_UNROLL for (int i = 0; i < sizeof(T) / sizeof(Word); ++i) words[i] =
      __ldcg(reinterpret_cast<const Word*>(from) + i);
  T value;
  memcpy(&value, words, sizeof(T));
  return value;
}

FF_DEVICE void await_earlier_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}
FF_DEVICE void admit_next_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

FF_DEVICE void post(Letter* box, const Letter& letter) {
  const auto* halves = reinterpret_cast<const std::uint64_t*>(&letter);
  asm volatile("{.reg .b128 v; mov.b128 v, {%1, %2}; st.relaxed.gpu.global.b128 [%0], v;}" ::"l"(box), "l"(halves[0]),
               "l"(halves[1]));
}

FF_DEVICE Letter poll(const Letter* box) {
  Letter letter;
  auto* halves = reinterpret_cast<std::uint64_t*>(&letter);
  asm volatile("{.reg .b128 v; ld.relaxed.gpu.global.b128 v, [%2]; mov.b128 {%0, %1}, v;}"
               : "=l"(halves[0]), "=l"(halves[1])
               : "l"(box));
  return letter;
}

FF_DEVICE void post(int* box, int value) { asm volatile("st.relaxed.gpu.global.b32 [%0], %1;" ::"l"(box), "r"(value)); }

FF_DEVICE int poll(const int* box) {
  int value;
  asm volatile("ld.relaxed.gpu.global.b32 %0, [%1];" : "=r"(value) : "l"(box));
  return value;
}

#endif

/// Ends one of several branches that differ only in their registers, each with its own tag. The compiler would
/// otherwise merge them, and either select every register or move them all to memory.
template <int kTag>
FF_DEVICE void keep_branch() {
#ifdef __CUDACC__
  asm volatile("// %0" ::"n"(kTag));
#endif
}

/// A value that all threads of the warp share. The compiler learns that they do, and can branch on it more cheaply.
FF_DEVICE int uniform(int value) { return static_cast<int>(warp_or(static_cast<unsigned>(value))); }

}  // namespace fieldfare

// Marks for code that is compiled for both the CPU and the GPU.
#pragma once

#ifdef __CUDACC__
#define FF_HD __host__ __device__ __forceinline__
#define FF_DEVICE __device__ __forceinline__
#define FF_UNROLL _Pragma("unroll")
#define FF_ROLLED _Pragma("unroll 1")
#define FF_SIMD
#define FF_DEVICE_INLINED FF_INLINED
#define FF_ALWAYS_UNROLL FF_UNROLL
#else
/// A formula for both processors. Always inlined, so that it takes on the instruction set of its caller.
#define FF_HD [[gnu::always_inline]] inline
/// Part of a kernel whose threads cooperate. Only the host test device runs it on a CPU.
#define FF_DEVICE inline
#define FF_DEVICE_INLINED
#define FF_UNROLL
#define FF_ALWAYS_UNROLL _Pragma("GCC unroll 8")
/// The turns of the loop are independent.
#define FF_SIMD _Pragma("omp simd")
#define FF_ROLLED
#endif

/// For a lambda within a formula.
#define FF_INLINED __attribute__((always_inline))

// All that the project asks of the CUDA runtime, so that no other host code includes it. Failures throw.
#pragma once

#include <string>

#include "fieldfare/device/device.hpp"

struct CUevent_st;
struct CUstream_st;

namespace fieldfare {

#ifdef FF_WITH_CUDA
inline constexpr bool built_with_cuda = true;
#else
inline constexpr bool built_with_cuda = false;
#endif

/// What a schedule must know of the card that it is planned for.
struct GpuLimits {
  int multiprocessors = 0;
  int shared_bytes = 0;  ///< The most that one block may have.
  bool overlaps_kernels = false;
};

/// Blocks of an urgent stream start before those that are waiting in others.
enum class Priority { normal, urgent };

}  // namespace fieldfare

// Defined only in a build with CUDA: call them under `if constexpr (built_with_cuda)`.
namespace fieldfare::cuda {

using EventHandle = CUevent_st*;
using StreamHandle = CUstream_st*;

GpuSurvey survey();
std::string name(int ordinal);
GpuLimits limits(int ordinal);
Index free_bytes(int ordinal);

StreamHandle create_stream(int ordinal, Priority priority);
void destroy_stream(StreamHandle stream) noexcept;
void wait(StreamHandle stream);

EventHandle create_event(bool timed);
void destroy_event(EventHandle event) noexcept;
void record(EventHandle event, StreamHandle stream);
void wait(EventHandle event);
void follow(StreamHandle stream, EventHandle event);
double seconds_between(EventHandle first, EventHandle second);

/// From the card's pool, which keeps released memory for the next request.
void* allocate(StreamHandle stream, Index bytes);
void release(StreamHandle stream, void* memory) noexcept;
void zero(StreamHandle stream, void* memory, Index bytes);
void copy(StreamHandle stream, void* to, const void* from, Index bytes);

}  // namespace fieldfare::cuda

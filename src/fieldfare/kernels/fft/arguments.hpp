// Checks of what a caller passes. Each throws std::invalid_argument.
#pragma once

#include <string_view>

#include "fieldfare/kernels/fft/fft.hpp"

namespace fieldfare::kernels::fft {

/// The product of the extents, if all are within bounds.
Index count_points(const Extents& extents);

/// An argument, whatever its type.
struct Array {
  template <class T>
  Array(std::string_view name, Span<T> span)
      : name(name), address(reinterpret_cast<std::uintptr_t>(span.data())), size(span.size()), item_bytes(sizeof(T)) {}

  std::string_view name;
  std::uintptr_t address;
  Index size;
  Index item_bytes;
};

/// The array has that size, and a GPU can read each of its items in one access.
void require_array(const Device& device, const Array& array, Index size);
void require_aligned(const Device& device, const Array& array, Index bytes);
void require_apart(const Array& a, const Array& b);
void require_same_or_apart(const Array& a, const Array& b);
void require_same_device(const Device& planned, const Stream& stream);

}  // namespace fieldfare::kernels::fft

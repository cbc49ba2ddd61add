#pragma once

#include "fieldfare/device/buffer.hpp"

namespace fieldfare {

/// Replaces each value by the sum of those before it. For `int` and `Index`, in which the sums must fit.
/// The last value is not read: n counts and a spare place become n starts and the total.
template <class Integer>
void exclusive_scan(Stream& stream, Span<Integer> values);

/// The same, and then waits for the total, which is the last value.
template <class Integer>
Integer scan_to_total(Stream& stream, Span<Integer> values) {
  FF_ASSERT(values.size() > 0);
  exclusive_scan(stream, values);
  return fetch(stream, values.data() + values.size() - 1);
}

}  // namespace fieldfare

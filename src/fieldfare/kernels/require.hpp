// Not for headers that nvcc reads, since its host compiler has no std::format.
#pragma once

#include <format>
#include <functional>
#include <stdexcept>

#include "fieldfare/base/span.hpp"

namespace fieldfare::kernels {

/// Refuses a caller's arguments unless the condition holds.
template <class... Values>
void require(bool holds, std::format_string<const Values&...> message, const Values&... values) {
  if (!holds) throw std::invalid_argument(std::format(message, values...));
}

template <class T>
void require_apart(Span<T> result, std::type_identity_t<Span<const T>> other) {
  const std::less<const T*> before;
  const bool overlap = result.size() > 0 && other.size() > 0 && before(result.data(), other.data() + other.size()) &&
                       before(other.data(), result.data() + result.size());
  require(!overlap, "The result of a product overlaps another of its arguments. Give it memory of its own.");
}

}  // namespace fieldfare::kernels

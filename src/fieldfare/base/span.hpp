#pragma once

#include <cassert>
#include <type_traits>
#include <vector>

#include "fieldfare/base/portable.hpp"
#include "fieldfare/base/types.hpp"

namespace fieldfare {

/// Borrowed memory on any device: a pointer and a length, bounds-checked in debug builds.
template <class T>
class Span {
 public:
  Span() = default;
  FF_HD Span(T* data, Index size) : data_(data), size_(size) {}
  template <class U>
    requires std::is_same_v<const U, T>
  FF_HD Span(Span<U> other) : data_(other.data()), size_(other.size()) {}
  /// For a stream on the CPU.
  Span(std::vector<std::remove_const_t<T>>& values) : Span(values.data(), std::ssize(values)) {}
  Span(const std::vector<std::remove_const_t<T>>& values)
    requires std::is_const_v<T>
      : Span(values.data(), std::ssize(values)) {}

  FF_HD T* data() const { return data_; }
  FF_HD Index size() const { return size_; }
  FF_HD T& operator[](Index i) const {
    assert(i >= 0 && i < size_);
    return data_[i];
  }

 private:
  T* data_ = nullptr;
  Index size_ = 0;
};

}  // namespace fieldfare

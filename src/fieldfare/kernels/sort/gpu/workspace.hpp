#pragma once

#include "fieldfare/device/buffer.hpp"

namespace fieldfare::kernels::sorting {

/// Many arrays in one allocation, since each trip to the pool costs a small sort a few per cent.
class Workspace {
 public:
  /// `lay_out` takes the arrays. It is called twice: first to measure them, when all that it gets is null.
  template <class LayOut>
  Workspace(Stream& stream, const LayOut& lay_out) {
    lay_out(*this);
    memory_ = Buffer<char>(stream, used_, unset);
    used_ = 0;
    lay_out(*this);
  }

  template <class T>
  T* take(Index count) {
    constexpr Index alignment = 256;
    char* const start = memory_.size() > 0 ? memory_.data() + used_ : nullptr;
    used_ += divide_up(count * Index{sizeof(T)}, alignment) * alignment;
    return reinterpret_cast<T*>(start);
  }

  template <class Arrays>
  Arrays take_arrays(Index count) {
    return {take<typename Arrays::Key>(count), Arrays::has_values ? take<typename Arrays::Value>(count) : nullptr};
  }

 private:
  Buffer<char> memory_;
  Index used_ = 0;
};

}  // namespace fieldfare::kernels::sorting

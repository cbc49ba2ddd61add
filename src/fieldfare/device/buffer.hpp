#pragma once

#include <memory>
#include <type_traits>
#include <vector>

#include "fieldfare/base/error.hpp"
#include "fieldfare/base/span.hpp"
#include "fieldfare/device/stream.hpp"

namespace fieldfare {

/// Asks for a buffer whose first values are of no interest.
inline constexpr struct Unset {
} unset;

/// Owns memory on the device of a stream. It is released in stream order, so never under a running kernel.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  /// All bytes zero.
  Buffer(Stream& stream, Index size) : memory_(allocate(stream, size)) { clear(); }
  Buffer(Stream& stream, Index size, Unset /*tag*/) : memory_(allocate(stream, size)) {}
  Buffer(Stream& stream, const std::vector<T>& values) : memory_(allocate(stream, std::ssize(values))) {
    upload(values);
  }

  [[nodiscard]] Index size() const { return memory_ ? memory_.get_deleter().size : 0; }
  [[nodiscard]] T* data() { return memory_.get(); }
  [[nodiscard]] const T* data() const { return memory_.get(); }
  [[nodiscard]] Span<T> view() { return {data(), size()}; }
  [[nodiscard]] Span<const T> view() const { return {data(), size()}; }

  void clear() {
    if (memory_) stream().zero(data(), bytes(size()));
  }

  /// Overwrites the first elements.
  void upload(const std::vector<T>& values) {
    FF_ASSERT(std::ssize(values) <= size());
    if (memory_) stream().copy(data(), values.data(), bytes(std::ssize(values)));
  }

  /// The first `count` elements, once the stream's work is done.
  [[nodiscard]] std::vector<T> download(Index count) const {
    FF_ASSERT(count <= size());
    std::vector<T> values(count);
    if (count == 0) return values;
    stream().copy(values.data(), data(), bytes(count));
    stream().wait();
    return values;
  }

 private:
  struct Release {
    Stream* stream;
    Index size;
    void operator()(T* memory) const { stream->release(memory, bytes(size)); }
  };
  using Memory = std::unique_ptr<T, Release>;

  static Index bytes(Index count) { return count * Index{sizeof(T)}; }
  static Memory allocate(Stream& stream, Index size) {
    return {static_cast<T*>(stream.allocate(bytes(size))), Release{&stream, size}};
  }
  [[nodiscard]] Stream& stream() const { return *memory_.get_deleter().stream; }

  Memory memory_;
};

/// One value from the stream's device, once the stream's work is done.
template <class T>
T fetch(Stream& stream, const T* from) {
  T value;
  stream.copy(&value, from, sizeof(T));
  stream.wait();
  return value;
}

template <class T>
std::vector<T> to_host(const Buffer<T>& buffer) {
  return buffer.download(buffer.size());
}

}  // namespace fieldfare

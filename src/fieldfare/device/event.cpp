#include "fieldfare/device/event.hpp"

namespace fieldfare {

Event::Event([[maybe_unused]] const Device& device, [[maybe_unused]] bool timed) {
  if constexpr (built_with_cuda) {
    if (device.is_gpu()) handle_ = cuda::create_event(timed);
  }
}

Event::~Event() {
  if constexpr (built_with_cuda) {
    if (handle_ != nullptr) cuda::destroy_event(handle_);
  }
}

void Event::record([[maybe_unused]] Stream& stream) {
  if constexpr (built_with_cuda) {
    if (handle_ != nullptr) return cuda::record(handle_, stream.handle());
  }
  time_ = std::chrono::steady_clock::now();
}

void Event::wait() const {
  if constexpr (built_with_cuda) {
    if (handle_ != nullptr) cuda::wait(handle_);
  }
}

void Event::hold_back([[maybe_unused]] Stream& stream) const {
  if constexpr (built_with_cuda) {
    if (handle_ != nullptr) cuda::follow(stream.handle(), handle_);
  }
}

double Event::seconds_since(const Event& earlier) const {
  wait();
  if constexpr (built_with_cuda) {
    if (handle_ != nullptr) return cuda::seconds_between(earlier.handle_, handle_);
  }
  return std::chrono::duration<double>(time_ - earlier.time_).count();
}

}  // namespace fieldfare

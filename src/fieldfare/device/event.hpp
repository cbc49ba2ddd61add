#pragma once

#include <chrono>

#include "fieldfare/device/stream.hpp"

namespace fieldfare {

/// A point in a stream's work, which the host or another stream of the same device can wait for.
class Event {
 public:
  /// A timed event costs a little more to wait for.
  explicit Event(const Device& device, bool timed = false);
  ~Event();
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;

  /// Moves the point to the end of the work that the stream has now.
  void record(Stream& stream);
  void wait() const;
  /// The stream's later work waits for the point as it is now.
  void hold_back(Stream& stream) const;
  /// Waits. Both are timed.
  [[nodiscard]] double seconds_since(const Event& earlier) const;

 private:
  cuda::EventHandle handle_ = nullptr;
  std::chrono::steady_clock::time_point time_;
};

}  // namespace fieldfare

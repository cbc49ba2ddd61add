#pragma once

#include <string>

#include "fieldfare/base/types.hpp"

namespace fieldfare {

/// Where code runs and memory lies. A small value; copy it freely.
class Device {
 public:
  /// Zero threads means one for each core that the process may use.
  static Device cpu(int threads = 0);
  /// The card must exist: ask `survey_gpus` first. The threads do the host's share of the work.
  static Device gpu(int ordinal = 0, int threads = 0);

  [[nodiscard]] bool is_gpu() const { return ordinal_ >= 0; }
  [[nodiscard]] int ordinal() const { return ordinal_; }
  [[nodiscard]] int threads() const { return threads_; }
  [[nodiscard]] std::string name() const;
  /// The memory that can still be allocated.
  [[nodiscard]] Index free_bytes() const;

 private:
  Device(int ordinal, int threads) : ordinal_(ordinal), threads_(threads) {}

  int ordinal_;
  int threads_;
};

struct GpuSurvey {
  int count = 0;
  std::string why_none;  ///< For the user, when there is no card that this build can use.
};

/// Starts the CUDA driver, which takes a few tenths of a second where there is one.
GpuSurvey survey_gpus();

}  // namespace fieldfare

#include "fieldfare/device/device.hpp"

#include <omp.h>

#include <algorithm>
#include <fstream>

#include "fieldfare/device/cuda_runtime.hpp"

namespace fieldfare {
namespace {

/// The text after the colon on the first line of a kernel status file that starts with `key`.
std::string status_value(const char* file, const std::string& key) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(key)) return line.substr(std::min(line.size(), line.find(':') + 2));
  }
  return {};
}

Index free_host_bytes() {
  const Index available = 1024 * std::stoll(status_value("/proc/meminfo", "MemAvailable"));
  Index container_limit = 0;
  std::ifstream("/sys/fs/cgroup/memory.max") >> container_limit;
  return container_limit > 0 ? std::min(available, container_limit) : available;
}

}  // namespace

Device Device::cpu(int threads) { return {-1, threads > 0 ? threads : omp_get_max_threads()}; }

Device Device::gpu(int ordinal, int threads) { return {ordinal, cpu(threads).threads()}; }

std::string Device::name() const {
  if constexpr (built_with_cuda) {
    if (is_gpu()) return cuda::name(ordinal_);
  }
  const std::string model = status_value("/proc/cpuinfo", "model name");
  return model.empty() ? "CPU" : model;
}

Index Device::free_bytes() const {
  if constexpr (built_with_cuda) {
    if (is_gpu()) return cuda::free_bytes(ordinal_);
  }
  return free_host_bytes();
}

GpuSurvey survey_gpus() {
  if constexpr (built_with_cuda) return cuda::survey();
  return {0, "this build was made without CUDA; install nvcc and build again"};
}

}  // namespace fieldfare

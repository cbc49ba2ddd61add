#include <algorithm>

#include "benchmark.hpp"
#include "fieldfare/base/stopwatch.hpp"
#include "fieldfare/device/buffer.hpp"

namespace fieldfare::bench {

Machine measure_machine(const Device& device) {
  const Index bytes = std::min(Index{1} << 30, device.free_bytes() / 4);  // Far beyond any cache.
  const int parts = device.is_gpu() ? 1 : device.threads();               // One core cannot fill the bus.
  const Index part_bytes = bytes / parts;
  Stream stream(device);
  Buffer<char> from(stream, bytes), to(stream, bytes);
  Machine machine{device};
  for (int repeat = 0; repeat < 5; ++repeat) {
    stream.wait();
    const Stopwatch stopwatch;
#pragma omp parallel for num_threads(parts)
    for (Index part = 0; part < parts; ++part) {
      stream.copy(to.data() + part * part_bytes, from.data() + part * part_bytes, part_bytes);
    }
    stream.wait();
    machine.bytes_per_second = std::max(machine.bytes_per_second, 2.0 * part_bytes * parts / stopwatch.seconds());
  }
  return machine;
}

}  // namespace fieldfare::bench

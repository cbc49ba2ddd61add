#include "timing.hpp"

#include <algorithm>
#include <vector>

#include "fieldfare/device/event.hpp"

namespace fieldfare::bench {

double median_seconds(Stream& stream, const std::function<void()>& work, const std::function<void()>& prepare) {
  constexpr double train_seconds = 1e-3;
  constexpr int most_in_train = 50, most_samples = 9;
  const double enough_seconds = stream.device().is_gpu() ? 0.02 : 0.3;
  Event start(stream.device(), true), end(stream.device(), true);
  const auto time_train = [&](int runs) {
    if (prepare) prepare();
    start.record(stream);
    for (int run = 0; run < runs; ++run) work();
    end.record(stream);
    return end.seconds_since(start) / runs;
  };
  time_train(1);
  const double rough = time_train(1);
  if (rough > 10 * enough_seconds) return rough;
  const int runs = prepare ? 1 : static_cast<int>(std::clamp<double>(train_seconds / rough, 1, most_in_train));
  std::vector<double> samples(static_cast<int>(std::clamp<double>(enough_seconds / (runs * rough), 3, most_samples)));
  for (double& sample : samples) sample = time_train(runs);
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

}  // namespace fieldfare::bench

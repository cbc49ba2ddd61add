#include <numeric>

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/device/intrinsics.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"
#include "support/fibers.hpp"

using namespace fieldfare;
using namespace fieldfare::testing;

TEST_CASE("a buffer starts as zeros, keeps what it is given, and is counted while it lives") {
  Stream stream(GENERATE(from_range(available_devices())));
  const Index size = GENERATE(0, 5, 1 << 20);
  std::vector<int> values(size);
  std::iota(values.begin(), values.end(), 1);
  {
    Buffer<int> first(stream, values);
    const Buffer<int> moved = std::move(first);
    CHECK(to_host(moved) == values);
    CHECK(stream.allocated_bytes() == 4 * size);
  }
  CHECK(stream.allocated_bytes() == 0);
  CHECK(to_host(Buffer<int>(stream, size)) == std::vector<int>(size));  // Though the pool hands back used memory.
}

TEST_CASE("a machine without a GPU says why") {
  const GpuSurvey survey = survey_gpus();
  CHECK((survey.count == 0) == !survey.why_none.empty());
}

TEST_CASE("the host test device exposes a missing barrier") {
  constexpr int threads = 128;
  const auto mistakes = [](bool with_barrier) {
    int count = 0;
    run_on_fibers({.blocks = 3, .shared_bytes = threads * sizeof(int)}, threads, [&] {
      auto* shared = reinterpret_cast<int*>(shared_memory());
      shared[thread_index()] = thread_index();
      if (with_barrier) sync_block();
      count += shared[threads - 1 - thread_index()] != threads - 1 - thread_index() ? 1 : 0;
    });
    return count;
  };
  CHECK(mistakes(true) == 0);
  CHECK(mistakes(false) > 0);
}

TEST_CASE("on the host test device a copy lands only when it is awaited") {
  const int source = 7;
  int before = 0, after = 0;
  run_on_fibers({.shared_bytes = warp_size * sizeof(int)}, warp_size, [&] {
    int* own = reinterpret_cast<int*>(shared_memory()) + thread_index();
    copy_async(own, &source, true);
    before = *own;
    await_copies();
    after = *own;
  });
  CHECK(before != source);
  CHECK(after == source);
}

TEST_CASE("the host test device reports blocks that wait for ever") {
  const Letter box{};
  const auto wait_for_letter = [&] {
    while (poll(&box).words[0] == 0) continue;
  };
  CHECK_THROWS_AS(run_on_fibers({.blocks = 2, .resident = true}, warp_size, wait_for_letter), std::runtime_error);
}

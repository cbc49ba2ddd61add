#include "fieldfare/cli/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace fieldfare::cli {
namespace {

std::atomic<bool> caught = false;

}  // namespace

void catch_interrupt() {
  struct sigaction action{};
  action.sa_handler = [](int) { caught = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
}

bool interrupted() { return caught; }

}  // namespace fieldfare::cli

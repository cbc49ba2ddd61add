#include "fft/scipy.hpp"

#include <cstdio>
#include <format>
#include <memory>

namespace fieldfare::bench::spectral {

std::optional<Peer> time_scipy(const std::string& script, int threads) {
  const std::string program = std::format(R"(
import timeit, numpy as np, scipy, scipy.fft as fft
{}
with fft.set_workers({}):
    print(min(timeit.repeat(work, number=1, repeat=2)), scipy.__version__))",
                                          script, threads);
  for (const char* python : {"python3", "/usr/bin/python3"}) {
    const std::string command = std::format("{} -c '{}' 2>/dev/null", python, program);
    // NOLINTNEXTLINE(bugprone-command-processor): the command is our own text.
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> output(popen(command.c_str(), "r"), pclose);
    char line[100];
    if (!output || std::fgets(line, sizeof(line), output.get()) == nullptr) continue;
    const std::string text = line;
    return Peer{"SciPy" + text.substr(text.find(' '), text.find('\n') - text.find(' ')), std::stod(text)};
  }
  return {};
}

}  // namespace fieldfare::bench::spectral

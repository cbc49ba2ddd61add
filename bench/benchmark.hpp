// What every benchmark has in common. A kernel joins by giving a list of cases.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "fieldfare/device/device.hpp"

namespace fieldfare::bench {

struct Machine {
  Device device;
  double bytes_per_second = 0;  ///< Read plus written, by a large copy.
};

Machine measure_machine(const Device& device);

struct Peer {
  std::string name;
  double seconds = 0;
};

/// A number beside the time, such as a rate.
struct Figure {
  std::string key;   ///< In the JSON.
  double value = 0;  ///< SI
  std::string text;  ///< In the table.
};

struct Measurement {
  double seconds = 0;
  std::optional<Peer> peer;
  std::optional<double> floor_seconds;
  std::optional<Figure> figure;
  std::string method;  ///< How the work was done, where there is a choice.
};

struct Case {
  std::string name;
  std::string label;
  /// Gives nothing if the variant cannot take this case. Throws if the result is wrong.
  std::function<std::optional<Measurement>(const Machine&)> run;
};

}  // namespace fieldfare::bench

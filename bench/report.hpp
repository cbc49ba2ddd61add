#pragma once

#include <vector>

#include "benchmark.hpp"

namespace fieldfare::bench {

struct Row {
  std::string name;
  std::string label;
  Measurement measurement;
};

void print_heading(const Machine& machine);
void print_row(const Row& row);
std::string to_json(const std::vector<Row>& rows, const Device& device);

}  // namespace fieldfare::bench

// The functions that an output may call, as docs/outputs.md lists them.
#pragma once

#include <map>

#include "fieldfare/io/outputs/value.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::io::outputs {

struct Function {
  std::string_view parameters;  ///< For messages, as "(to, from[, frequency])".
  std::size_t fewest = 1;
  std::size_t most = 1;
  std::function<Value(Arguments)> call;
};

using Functions = std::map<std::string_view, Function>;

/// Those of complex numbers and of curves.
Functions mathematical_functions();

/// Those that read the results, which must outlive them. `doubt` is that of `interpolate`.
Functions result_functions(const Results& results, double& doubt);
/// Likewise, for the studies without waves.
Functions static_functions(const Results& results);

using Names = std::vector<std::string_view>;

/// By name, or by number from 1. A port with several modes stands for its first. Both throw Fault.
std::size_t find_in(const Names& names, const Value& given, std::string_view what);
std::size_t only_one_of(const Names& names, std::string_view what);

/// Stands for the regions of a mesh that has not been read, and matches any name.
inline constexpr std::string_view any_region;

}  // namespace fieldfare::io::outputs

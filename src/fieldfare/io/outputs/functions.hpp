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

}  // namespace fieldfare::io::outputs

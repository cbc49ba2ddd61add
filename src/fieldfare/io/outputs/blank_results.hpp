#pragma once

#include "fieldfare/model/model.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::io::outputs {

/// Results with the names and the bands that a solve of the model will give, and zeros for values. Outputs are
/// rehearsed on them.
Results blank_results(const Model& model);

}  // namespace fieldfare::io::outputs

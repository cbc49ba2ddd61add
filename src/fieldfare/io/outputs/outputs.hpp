// The figures that a model names under [outputs], as docs/outputs.md describes them.
#pragma once

#include "fieldfare/model/model.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::io::outputs {

/// Throws InputError for every mistake that can be known before the solve. The model must be valid otherwise.
void check(const Model& model);

/// Fills `results.outputs`. One that the results cannot give, such as a mode that was not found, is NaN and has a
/// warning.
std::vector<Warning> evaluate(const Model& model, Results& results);

}  // namespace fieldfare::io::outputs

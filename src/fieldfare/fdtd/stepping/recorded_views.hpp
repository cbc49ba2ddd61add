// Stopping between passes costs most where it is frequent, or at steps that are no multiple of 4. A small view that
// needs such stops is recorded within the passes, as probes are.
#pragma once

#include "fieldfare/fdtd/stepping/scheme.hpp"

namespace fieldfare::fdtd {

/// Whether a view takes H at (n + 1/2) dt, which is known only after step n.
bool reads_late(const View& view);

bool is_recorded(const View& view, const Scheme& scheme);

/// The axes of a part from the innermost loop over its values to the outermost. Those of one point go last.
Int3 loop_order(const Sampling& part, int turns);

/// The edges that make up each value of a view.
struct ViewTerms {
  std::vector<Term> terms;
  std::vector<int> first{0};  ///< Of each value, and one past the last.
};

ViewTerms list_terms(const View& view, int turns);

}  // namespace fieldfare::fdtd

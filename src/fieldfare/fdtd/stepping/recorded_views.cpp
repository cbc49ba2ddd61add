#include "fieldfare/fdtd/stepping/recorded_views.hpp"

#include <algorithm>
#include <ranges>

#include "fieldfare/fdtd/stepping/periodic.hpp"
#include "fieldfare/fdtd/stepping/turning.hpp"

namespace fieldfare::fdtd {

bool reads_late(const View& view) {
  return (view.frequencies.empty() || view.late) && !view.parts.empty() && !is_electric(view.parts[0].component);
}

bool is_recorded(const View& view, const Scheme& scheme) {
  constexpr int short_interval = 16, rare_interval = 100, nodes_for_value = 24;
  const bool is_timed_like_probe = view.frequencies.empty() || view.late;
  if (!is_timed_like_probe || view.interval >= rare_interval || is_periodic(scheme)) return false;
  Index values = 0;
  for (const Sampling& part : view.parts) values += part.size();
  const bool is_small = values * nodes_for_value <= Index{scheme.nodes(0)} * scheme.nodes(1) * scheme.nodes(2);
  return is_small && (reads_late(view) || view.interval % 4 != 0 || view.interval <= short_interval);
}

Int3 loop_order(const Sampling& part, int turns) {
  Int3 axes{turned_axis(0, turns), turned_axis(1, turns), turned_axis(2, turns)};
  std::ranges::stable_partition(axes, [&](int axis) { return part.taps[axis].size() > 1; });
  return axes;
}

ViewTerms list_terms(const View& view, int turns) {
  ViewTerms list;
  for (const Sampling& part : view.parts) {
    const Int3 axes = loop_order(part, turns);
    for (const auto& [outer, middle, inner] :
         std::views::cartesian_product(part.taps[axes[2]], part.taps[axes[1]], part.taps[axes[0]])) {
      for (int corner = 0; corner < 8; ++corner) {
        Term term{{.component = part.component}, 1};
        for (int loop = 0; const Tap& tap : {inner, middle, outer}) {
          const int side = corner >> loop & 1;
          term.edge.node[axes[loop++]] = tap.node + side;
          term.weight *= tap.weights[side];
        }
        if (term.weight != 0) list.terms.push_back(term);
      }
      list.first.push_back(static_cast<int>(list.terms.size()));
    }
  }
  return list;
}

}  // namespace fieldfare::fdtd

#include "fieldfare/model/model.hpp"

#include <utility>

namespace fieldfare {

std::vector<Gap> lumped_gaps(const Model& model) {
  std::vector<Gap> gaps;
  for (const Port& port : model.ports) {
    if (port.kind == PortKind::lumped) gaps.append_range(gaps_of(port));
  }
  for (const Element& element : model.elements) gaps.append_range(gaps_of(element));
  return gaps;
}

void split_elements(Model& model) {
  for (Element& element : std::exchange(model.elements, {})) {
    const std::vector<Gap> gaps = gaps_of(element);
    const auto count = static_cast<double>(gaps.size());
    element.parts.clear();
    if (element.resistance) *element.resistance *= count;
    if (element.inductance) *element.inductance *= count;
    if (element.capacitance) *element.capacitance /= count;
    for (const Gap& gap : gaps) {
      element.box = gap.box;
      element.direction = gap.direction;
      model.elements.push_back(element);
    }
  }
}

}  // namespace fieldfare

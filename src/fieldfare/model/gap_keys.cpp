#include "fieldfare/model/gap_keys.hpp"

#include <algorithm>

#include "fieldfare/model/declare.hpp"

namespace fieldfare {
namespace {

Keys declare_part(Gap& part) {
  const Key direction{"direction", &part.direction, "Across this gap. In a port: from the reference to the signal."};
  return {.title = "Part",
          .keys = {box_key(part.box, {}, "A line, sheet or block whose ends touch the conductors."), selection_key(),
                   defaulting_to("that of the whole", deriving(direction, [&part] { part.direction_given = true; }))},
          .origin = &part.origin,
          .bare_key = "on"};
}

}  // namespace

Key selection_key() {
  const Key on{"on", static_cast<std::string*>(nullptr),
               R"(The name of a flat box among the shapes, or a flat face of a box or cylinder, as `"guide.zmin"`. )"
               "Those of a list are one box if they fill one, and else `parts`."};
  return written_if(false, required(one_of("place", on)));
}

Key box_key(Box& box, const std::vector<Gap>& parts, std::string_view help) {
  return written_if(parts.empty(), required(one_of("place", {"box", table(box), help})));
}

Key parts_key(std::vector<Gap>& parts) {
  slot::List gaps = list(parts, declare_part);
  gaps.kinds.front().append = [&parts](std::size_t) {
    return declare_part(parts.emplace_back(Gap{.direction_given = false}));
  };
  return required(one_of("place", {"parts", gaps, "Several gaps in parallel, which share its value equally."}));
}

void finish_gaps(Box& box, const std::optional<Direction>& direction, std::vector<Gap>& parts, const Origin& origin) {
  const auto whole_direction = [&](const Origin& table) {
    if (direction) return *direction;
    throw InputError(table,
                     R"(the key "direction" is missing. Give the axis from one conductor to the other, as "z".)");
  };
  if (parts.empty()) whole_direction(origin);
  if (!parts.empty()) box = parts.front().box;
  for (Gap& part : parts) {
    if (!part.direction_given) part.direction = whole_direction(part.origin);
    part.direction_given = true;
    for (int axis = 0; axis < 3; ++axis) {
      box.from[axis] = std::min(box.from[axis], part.box.from[axis]);
      box.to[axis] = std::max(box.to[axis], part.box.to[axis]);
    }
  }
}

}  // namespace fieldfare

// The keys that say where a port or an element lies.
#pragma once

#include "fieldfare/model/key.hpp"

namespace fieldfare {

/// `on`, which stands in for another key of the group "place". A reader fills that in, so it holds nothing.
Key selection_key();
/// `box`, which only bounds the parts where there are any.
Key box_key(Box& box, const std::vector<Gap>& parts, std::string_view help);
Key parts_key(std::vector<Gap>& parts);

/// Once a lumped port or element has been read: hands its direction to the parts that have none, and bounds them.
void finish_gaps(Box& box, const std::optional<Direction>& direction, std::vector<Gap>& parts, const Origin& origin);

}  // namespace fieldfare

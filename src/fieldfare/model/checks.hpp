// Checks that several parts of a model share. Each throws InputError.
#pragma once

#include <string_view>

#include "fieldfare/model/model.hpp"

namespace fieldfare {

/// Places closer than this share of the domain differ by rounding alone.
inline constexpr double place_rounding = 1e-9;

/// The material that `key` names in the table at `table`.
const Material& find_material(const Model& model, const std::string& name, const Origin& table, std::string_view key);

/// Only where the model fixes the domain's extent, by its grid lines or its box.
void check_inside(const Model& model, const Vec3& point, const std::string& name, const Origin& origin);
void check_inside(const Model& model, const Box& box, const std::string& name, const Origin& origin);

/// Those of a lumped port or element are inside and differ, and each has a length along its direction.
void check_gaps(const Model& model, const std::vector<Gap>& gaps, const std::string& name);

/// On how many axes a box has no extent.
int flat_axes(const Box& box);

}  // namespace fieldfare

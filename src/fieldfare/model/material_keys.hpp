// The keys of materials and lumped elements, the built-in metals, and their checks.
#pragma once

#include "fieldfare/model/key.hpp"

namespace fieldfare {

slot::Dictionary dictionary(std::map<std::string, Material>& materials);
Keys declare(Element& element);

/// Defines the built-in metals that the model uses and has not defined itself.
void add_used_metals(Model& model);
/// Those of the model and the built-in ones.
Names material_names(const Model& model);

/// Of constants that are likely to be in the wrong unit, or that the study leaves out.
void warn_of_doubtful_materials(Model& model);

void check_materials(const Model& model);
void check_elements(const Model& model);

}  // namespace fieldfare

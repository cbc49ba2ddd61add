#pragma once

#include "fieldfare/model/model.hpp"

namespace fieldfare {

struct Key;

/// The checks that a model must pass, whichever reader made it. Throws InputError at the first fault.
/// What depends on the grid, such as a port that touches no metal, is left to the engine.
void validate(const Model& model);

/// The part of that which concerns one key's numbers, for a reader that knows the key's own line.
void validate_range(const Model& model, const Key& key, const Origin& origin);

}  // namespace fieldfare

// Which engine solves a model. That goes by the model alone, never by the machine.
#pragma once

#include <string_view>

#include "fieldfare/model/model.hpp"

namespace fieldfare {

inline constexpr std::string_view method_names[] = {"auto", "fdtd", "fem", "grid"};

struct MethodChoice {
  Method method = Method::fdtd;  ///< Never `automatic`.
  std::string_view reason;       ///< Such as "the model has a mesh". Empty if the method was given.
};

MethodChoice choose_method(const Model& model);

/// Throws InputError if that engine cannot solve the model. `origin` is where a method was, or could be, given.
void check_method(const Model& model, const Origin& origin);

}  // namespace fieldfare

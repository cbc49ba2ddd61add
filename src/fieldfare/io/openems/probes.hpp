#pragma once

#include <set>
#include <string>

#include "fieldfare/io/openems/primitives.hpp"
#include "fieldfare/model/model.hpp"

namespace fieldfare::openems {

/// A probe's name is that of its file, so it must be a plain name that no other output and no input has.
class ProbeReader {
 public:
  /// Adds a probe for each primitive of a <ProbeBox>.
  void read(const Node& property, const std::vector<Primitive>& primitives, Model& model);

 private:
  void claim_file(const Node& property, const std::string& name);

  std::set<std::string> files_{"et", "ht", "results.json", "resolved.toml", "report.html"};
};

}  // namespace fieldfare::openems

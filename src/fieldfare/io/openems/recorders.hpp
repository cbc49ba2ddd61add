// Probes and dumps: the properties that write files.
#pragma once

#include <set>
#include <string>

#include "fieldfare/io/openems/options.hpp"
#include "fieldfare/io/openems/primitives.hpp"
#include "fieldfare/model/model.hpp"

namespace fieldfare::openems {

class RecorderReader {
 public:
  /// Takes <Properties>, to tell the release if the options do not.
  RecorderReader(const Node& properties, double metres_per_unit, const ReadOptions& options, Model& model);

  /// Each adds one for every primitive.
  void read_probes(const Node& property);
  void read_dumps(const Node& property);

 private:
  /// A part of a property that lies in the grid, and so writes a file.
  struct Site {
    std::string name;
    Box box;
    Node node;
  };

  std::vector<Site> sites(const Node& property, std::string_view kind);
  [[nodiscard]] FieldProbe probe_settings(const Node& property) const;
  [[nodiscard]] FieldDump dump_settings(const Node& property) const;
  double voltage_sign(const Site& site, double weight);
  void warn(const char* code, const Node& node, const std::string& message);
  /// A name is that of a file, so it must be a plain one that no other output and no input has.
  void claim_file(const Node& property, const std::string& name, std::string_view ending);

  double unit_;
  const ReadOptions& options_;
  Release release_;
  Model& model_;
  std::set<std::string> files_{"et", "ht", "ABORT", "results.json", "resolved.toml", "report.html"};
};

}  // namespace fieldfare::openems

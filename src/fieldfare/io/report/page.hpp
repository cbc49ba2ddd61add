#pragma once

#include <string>

#include "fieldfare/io/report/summary.hpp"
#include "fieldfare/model/model.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::io::report {

/// report.html: one file, with no scripts and no links. `file_name` heads it if the model has no title.
std::string format_page(const Model& model, const Results& results, const std::string& file_name,
                        std::string_view mesh_drawing = {});

/// What a run would do, as any engine foresees it.
struct Preview {
  std::vector<Fact> facts;
  std::string drawing;  ///< As HTML.
  std::vector<Warning> warnings;
};

/// check.html, likewise.
std::string format_check_page(const Model& model, const Preview& preview, const std::string& file_name);

}  // namespace fieldfare::io::report

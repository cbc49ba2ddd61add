#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "fieldfare/post/results.hpp"

namespace fieldfare::io::csv {

/// Gives `put` a file for each part that the results of a study without waves have, such as `capacitance.csv`.
void format_static_tables(const Results& results,
                          const std::function<void(std::string_view name, const std::string& text)>& put);

}  // namespace fieldfare::io::csv

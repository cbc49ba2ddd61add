// The parts that our pages share. All text is escaped here, except what is called HTML.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fieldfare/io/report/summary.hpp"

namespace fieldfare::io::report {

/// Text as it must stand in HTML.
std::string escape(std::string_view text);

std::string table(const std::vector<Fact>& facts);
std::string warning_notices(const std::vector<Warning>& warnings);
std::string figure(std::string_view title, std::string_view legend_html, const Vec2& size, std::string_view svg);
/// A square of a colour and its meaning, for a legend.
std::string swatch(std::string_view colour, std::string_view name);
/// Figures side by side, where the page is wide enough.
std::string side_by_side(std::string_view html);

/// One file, with no scripts and no links.
std::string document(std::string_view title, std::string_view body_html, std::string_view footer);
/// Whether the text came from `document`.
bool is_our_document(std::string_view html);

}  // namespace fieldfare::io::report

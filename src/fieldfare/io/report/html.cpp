#include "fieldfare/io/report/html.hpp"

#include <format>

namespace fieldfare::io::report {
namespace {

constexpr std::string_view style = R"(
:root { color-scheme: light dark; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 58rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; }
h2 { font-size: 1.2rem; margin-top: 2rem; }
.good, .bad, .warning { padding: .5rem .9rem; margin: .6rem 0; border-left: 5px solid; white-space: pre-line; }
.good { border-color: #009e73; background: #009e7320; }
.bad { border-color: #d02020; background: #d0202020; font-weight: 600; }
.warning { border-color: #e69f00; background: #e69f0020; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { text-align: left; padding: .2rem 1.5rem .2rem 0; border-bottom: 1px solid #8884; }
th { white-space: nowrap; }
figure { margin: 1.2rem 0; }
figcaption span { margin-left: 1rem; display: inline-block; }
figcaption svg { width: 22px; margin-right: .3rem; }
svg text { fill: currentColor; font-size: 13px; }
.rule { stroke: #8884; }
.curve { fill: none; stroke-width: 1.8; stroke-linejoin: round; }
.row { display: grid; grid-template-columns: repeat(auto-fill, minmax(17rem, 1fr)); column-gap: 1rem; }
.row figure:only-child { grid-column: 1 / -1; max-width: 27rem; }
.key { display: inline-block; width: .8em; height: .8em; margin-right: .3rem; }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(22rem, 1fr)); column-gap: 1rem; }
.pair .axis { font-size: 18px; text-anchor: middle; }
.band { display: inline-block; width: 1.6em; height: .8em; }
.view .grid { stroke: currentColor; stroke-opacity: .4; stroke-width: .5; }
.row .view .grid { stroke-opacity: .15; }
.view .mark { fill-opacity: .25; stroke-width: 2; stroke-linecap: round; }
.view .open { fill: none; stroke-width: 1; stroke-dasharray: 5 4; }
.view .name { font-weight: 600; paint-order: stroke; stroke: Canvas; stroke-width: 3; }
footer { margin-top: 2rem; opacity: .7; }
)";

}  // namespace

std::string escape(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const bool special = std::string_view("&<>\"'").contains(letter);
    escaped += special ? std::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return escaped;
}

std::string table(const std::vector<Fact>& facts) {
  std::string html = "<table>\n";
  for (const auto& [label, value] : facts)
    html += std::format("<tr><th>{}</th><td>{}</td></tr>\n", escape(label), escape(value));
  return html + "</table>\n";
}

std::string warning_notices(const std::vector<Warning>& warnings) {
  std::string html;
  for (const Warning& warning : warnings) {
    html += std::format("<p class=\"warning\"><b>Warning:</b> {}</p>\n", escape(warning.message));
  }
  return html;
}

std::string figure(std::string_view title, std::string_view legend_html, const Vec2& size, std::string_view svg) {
  return std::format(
      "<figure><figcaption><b>{0}</b>{1}</figcaption>\n"
      "<svg viewBox=\"0 0 {2:.0f} {3:.0f}\" role=\"img\" aria-label=\"{0}\">{4}</svg></figure>\n",
      escape(title), legend_html, size[0], size[1], svg);
}

std::string swatch(std::string_view colour, std::string_view name) {
  return std::format(R"( <span><i class="key" style="background:{}"></i>{}</span>)", colour, escape(name));
}

std::string side_by_side(std::string_view html) { return std::format("<div class=\"row\">\n{}</div>\n", html); }

std::string document(std::string_view title, std::string_view body_html, std::string_view footer) {
  return std::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{1}</style>
<h1>{0}</h1>
{2}<footer>{3} by fieldfare {4}</footer>
</html>
)",
                     escape(title), style, body_html, escape(footer), FF_VERSION);
}

bool is_our_document(std::string_view html) {
  return html.contains(" by fieldfare ") && html.ends_with("</footer>\n</html>\n");
}

}  // namespace fieldfare::io::report

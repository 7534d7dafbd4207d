#include "display/markup.h"

#include <fmt/core.h>

#include <algorithm>

namespace motesmith {

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    const bool is_special = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    safe += is_special ? "&#" + std::to_string(c) + ";" : std::string(1, c);
  }
  return safe;
}

std::string element(std::string_view tag, std::string_view style, std::string_view html) {
  return fmt::format("<{0}{1}>{2}</{0}>", tag, style.empty() ? "" : fmt::format(R"( class="{}")", style),
                     html);
}

std::string paragraph(std::string_view text) { return element("p", "", escaped(text)) + "\n"; }

std::string titled(std::string_view title, std::string_view html) {
  return html.empty() ? "" : fmt::format("<div><h3>{}</h3>\n{}</div>\n", escaped(title), html);
}

std::string foldable(std::string_view title, std::string_view html, bool is_open) {
  if (html.empty()) return "";
  return fmt::format("<details{}><summary>{}</summary>\n{}</details>\n", is_open ? " open" : "",
                     escaped(title), html);
}

std::string side_by_side(std::string_view html, std::string_view style) {
  return html.empty() ? "" : element("div", fmt::format("columns {}", style), html) + "\n";
}

std::string bar(double from, double to, std::string_view style) {
  from = std::clamp(from, 0.0, 1.0);
  return fmt::format(R"(<span class="bar {}"><i style="left:{:.1f}%;width:{:.1f}%"></i></span>)", style,
                     100 * from, 100 * (std::clamp(to, from, 1.0) - from));
}

TextTable escaped(TextTable text) {
  for (auto& row : text) {
    for (std::string& cell : row) cell = escaped(cell);
  }
  return text;
}

std::string table_of(const TextTable& html, std::string_view style) {
  std::string rows;
  for (size_t row = 0; row < html.size(); ++row) {
    std::string cells;
    for (size_t column = 0; column < html[row].size(); ++column)
      cells += element((style == "facts" ? column : row) == 0 ? "th" : "td", "", html[row][column]);
    rows += element("tr", "", cells) + "\n";
  }
  return rows.empty() ? "" : element("div", "scroll", element("table", style, rows)) + "\n";
}

std::string long_table_of(const TextTable& html, std::string_view style) {
  constexpr int kShown = 20;
  if (std::ssize(html) <= kShown + kShown / 2) return table_of(html, style);
  TextTable rest(html.begin() + kShown, html.end());
  rest[0] = html[0];
  return table_of({html.begin(), html.begin() + kShown + 1}, style) +
         foldable(fmt::format("The other {}", rest.size() - 1), table_of(rest, style));
}

}  // namespace motesmith

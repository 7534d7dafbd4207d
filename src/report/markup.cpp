#include "report/markup.h"

#include <fmt/core.h>

namespace motesmith {

std::string html_table(const TextTable& rows, bool has_heading) {
  std::string html = "<div class=\"scroll\"><table>\n";
  for (size_t row = 0; row < rows.size(); ++row) {
    html += "<tr>";
    for (size_t column = 0; column < rows[row].size(); ++column) {
      html += fmt::format("<{0}>{1}</{0}>", (has_heading ? row : column) == 0 ? "th" : "td",
                          escaped(rows[row][column]));
    }
    html += "</tr>\n";
  }
  return html + "</table></div>\n";
}

}  // namespace motesmith

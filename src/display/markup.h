#pragma once

#include <string>
#include <string_view>

#include "display/text_table.h"

// Pieces of HTML. A parameter that is called `text` or `title` is escaped, and one called `html` is not.
namespace motesmith {

// For an element or a quoted attribute.
std::string escaped(std::string_view text);

std::string element(std::string_view tag, std::string_view style, std::string_view html);
std::string paragraph(std::string_view text);
// These three give nothing if `html` is empty.
std::string titled(std::string_view title, std::string_view html);
std::string foldable(std::string_view title, std::string_view html, bool is_open = false);
// Plots and the like, in as many columns as there is room for.
std::string side_by_side(std::string_view html, std::string_view style = "");

// A share of a bar, from 0 to 1.
std::string bar(double from, double to, std::string_view style = "");

TextTable escaped(TextTable text);
// The first row is the heading. In the style "facts", the first column is.
std::string table_of(const TextTable& html, std::string_view style = "");
// Likewise, with the rows beyond the first few folded away.
std::string long_table_of(const TextTable& html, std::string_view style = "");

// A titled row of plots, or nothing if there are no items.
template <class Item>
std::string gallery(const char* title, const char* note, const std::vector<Item>& items,
                    std::string (*draw)(const Item&), const char* style = "") {
  std::string plots;
  for (const Item& item : items) plots += draw(item);
  return plots.empty() ? "" : titled(title, element("p", "note", note) + side_by_side(plots, style));
}

}  // namespace motesmith

#include "report/html.h"

#include <fmt/format.h>

#include "base/assets.h"
#include "display/markup.h"

namespace motesmith {
namespace {}  // namespace

std::string html_report(const ReportPage& page) {
  std::string sections;
  for (const auto& [title, html] : page.sections) {
    if (!html.empty()) sections += element("section", "", element("h2", "", title) + "\n" + html) + "\n";
  }
  // The script is the same for every study, and reads its data from the page's text.
  using namespace fmt::literals;
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>Motesmith: {headline}</title>
<style>
{style}</style>
<header><p class="subject">Motesmith · {subject}</p>
<h1>{headline}</h1>
{answer}</header>
{sections}<script>
{script}</script>
</html>
)",
                     "style"_a = assets().at("src/report/report.css"),
                     "script"_a = assets().at("src/report/report.js"), "subject"_a = escaped(page.subject),
                     "headline"_a = escaped(page.headline), "answer"_a = page.answer,
                     "sections"_a = sections);
}

}  // namespace motesmith

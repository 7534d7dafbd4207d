#include "report/html.h"

#include <fmt/format.h>

#include "base/assets.h"
#include "display/markup.h"
#include "report/sections.h"
#include "report/tuning_text.h"

namespace motesmith {
namespace {

struct ReportPage {
  std::string subject, headline, answer;
  std::vector<std::pair<std::string, std::string>> sections;
};

ReportPage tuning_page(const Results& results) {
  ReportPage page{"tuning a command", "No trial has given a result"};
  if (const auto& best = results.best) {
    page.headline = fmt::format("Trial {} is the best, with {}", best->number, outcome_text(*best));
    TextTable settings;
    for (const auto& [name, value] : best->params) settings.push_back({name, to_string(value)});
    page.answer = table_of(escaped(settings), "facts");
  }
  if (results.front.size() > 1)
    page.sections.emplace_back("Trade-offs", paragraph("The " + front_heading(results) + ".") +
                                                 long_table_of(escaped(tuning_table(results.front))));
  return page;
}

ReportPage search_page(const Study& study, const Results& results, const std::optional<fs::path>& run) {
  ReportPage page{fmt::format("{} on {}", kind_name(results.setup.kind), results.setup.board_name),
                  "No program fits yet"};
  if (!results.best) return page;
  const Deployment deployment = load_deployment(study, results.best->number);
  page.headline = headline_of(results);
  page.answer = answer_section(results, deployment);
  page.sections = {{"What each cost buys", front_section(results, run)},
                   {"How good it is", results.test_result ? score_section(results) : ""},
                   {"Constraints", results.test_result ? constraint_section(results) : ""},
                   {"The program", program_section(results, deployment)}};
  return page;
}

}  // namespace

std::string html_report(const Study& study, const Results& results, const std::optional<fs::path>& run) {
  ReportPage page = results.setup.is_tuning ? tuning_page(results) : search_page(study, results, run);
  page.sections.emplace_back("The search", progress_section(results));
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
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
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

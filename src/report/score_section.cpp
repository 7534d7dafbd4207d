#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "display/markup.h"
#include "display/metrics.h"
#include "report/sections.h"

namespace motesmith {
namespace {

std::string confusion_matrix(const std::vector<std::vector<int>>& confusion,
                             const std::vector<std::string>& labels) {
  if (confusion.empty()) return "";
  TextTable rows{{""}};
  std::vector<double> answers(labels.size());
  for (size_t truth = 0; truth < labels.size(); ++truth) {
    rows[0].push_back(element("span", "", escaped(labels[truth])));
    const std::vector<int>& counts = confusion.at(truth);
    const double total = std::reduce(counts.begin(), counts.end());
    auto& row = rows.emplace_back(1, escaped(labels[truth]));
    for (size_t guess = 0; guess < labels.size(); ++guess) {
      const int count = counts.at(guess);
      answers[guess] += count;
      row.push_back(count == 0
                        ? element("span", "none", "0")
                        : fmt::format(R"html(<span style="background:rgba(var(--{}),{:.2f})">{}</span>)html",
                                      guess == truth ? "right" : "wrong",
                                      0.08 + 0.45 * std::sqrt(count / total), count));
    }
    row.push_back(total > 0 ? percent(counts[truth] / total) : "-");
  }
  rows[0].push_back(element("span", "", "Recall"));
  auto& precisions = rows.emplace_back(1, "Precision");
  for (size_t label = 0; label < labels.size(); ++label)
    precisions.push_back(
        answers[label] > 0 ? fmt::format("{:.0f}%", 100 * confusion[label][label] / answers[label]) : "-");
  return titled(
      "Confusion",
      element("p", "note", "Test windows, with a row for each true label and a column for each answer.") +
          table_of(rows, "confusion"));
}

struct PartKind {
  const char *key, *title, *heading, *counted;
};

constexpr std::array<PartKind, 7> kPartKinds{{{"group", "By subject", "Group", "Windows"},
                                              {"recording", "By recording", "Recording", "Windows"},
                                              {"sequence", "By sequence", "Sequence", "Frames"},
                                              {"journey", "By journey", "Journey", "Windows"},
                                              {"label", "By label", "Label", "True"},
                                              {"target", "By target", "Target", "Windows"},
                                              {"event", "By event", "Event", "True"}}};

std::string part_table(const PartKind& kind, std::vector<PartScore> parts, const std::string& metric) {
  std::vector<Metric> columns(all_metrics().begin(), all_metrics().end());
  std::erase_if(columns, [&](const Metric& column) {
    return !column.heading || std::ranges::none_of(parts, [&](const PartScore& part) {
      return part.measures.contains(column.name);
    });
  });
  if (columns.empty()) return "";
  std::stable_partition(columns.begin(), columns.end(),
                        [&](const Metric& column) { return column.name == metric; });
  const std::string first = columns[0].name;
  const bool is_error = columns[0].unit == MetricUnit::metres || first == "false_positive_rate";
  double whole = columns[0].unit == MetricUnit::metres ? 1e-9 : 1;
  for (const PartScore& part : parts)
    whole = std::max(whole, part.measures.contains(first) ? part.measures.at(first) : 0);
  std::ranges::stable_sort(parts, {}, [&](const PartScore& part) {
    return part.measures.contains(first) ? (is_error ? -1 : 1) * part.measures.at(first) : HUGE_VAL;
  });
  TextTable rows{{kind.heading, kind.counted}};
  for (const Metric& column : columns) rows[0].emplace_back(column.heading);
  rows[0].insert(rows[0].begin() + 3, "");
  for (const PartScore& part : parts) {
    auto& row = rows.emplace_back(std::vector{escaped(part.name), with_commas(part.count)});
    for (const Metric& column : columns) {
      const auto found = part.measures.find(column.name);
      row.push_back(found == part.measures.end() ? "-" : figure_text(column.name, found->second));
    }
    row.insert(row.begin() + 3, part.measures.contains(first) ? bar(0, part.measures.at(first) / whole) : "");
  }
  return titled(kind.title,
                (parts.size() > 1 ? element("p", "note", "On the test data, with the weakest first.") : "") +
                    long_table_of(rows, "numbers"));
}

}  // namespace

std::string score_section(const Results& results, const KindHandler& kind) {
  const TestResult& test_result = results.test_result.value();
  std::string tables = confusion_matrix(test_result.confusion, results.program().labels);
  for (const PartKind& part : kPartKinds) {
    if (test_result.parts.contains(part.key))
      tables += part_table(part, test_result.parts.at(part.key), results.setup.metric);
  }
  return facts_table(results, kind, {"Validation", "Test", "Baselines"}) + side_by_side(tables, "wide") +
         kind.charts(test_result);
}

}  // namespace motesmith

#include "api/search_results.h"

#include "api/best_rules.h"
#include "api/studies.h"
#include "base/process.h"
#include "report/html.h"

namespace motesmith::api {
namespace {

std::string next_steps(const Path& run, const Results& results) {
  const std::string folder = shell_word(run.string());
  if (is_no_better_than_constant(results)) {
    return "This program is no better than a constant answer, so do not use it.\nNext:\n" +
           aligned({{"Check the labels and channels", "motesmith inspect, on the same data"},
                    {"Read the report", (run / "report.html").string()},
                    {"Compare the trials", "motesmith show " + folder},
                    {"Record more", "or search for longer, or with another data.window"}},
                   "  ");
  }
  return "Next:\n" + aligned({{"Add to your firmware", (run / "export").string() + "/ (start at model.h)"},
                              {"Read the report", (run / "report.html").string()},
                              {"See cheaper programs", "motesmith show " + folder},
                              {"Try a recording", "motesmith predict " + folder + " FILE"},
                              {"Search on", "repeat this command, with more --trials if it has them"}},
                             "  ");
}

}  // namespace

void check_report_is_ours(const Path& file) {
  if (!is_taken(file) || (fs::is_regular_file(fs::symlink_status(file)) &&
                          read_file(file).find("\n<title>Motesmith: ") != std::string::npos))
    return;
  throw InputError(file.string(), "the report would replace a file that Motesmith did not write",
                   "Move that file, or give another folder as --out.");
}

Answer leave_results(const Problem& problem, const Results& results, const Published& published,
                     const Path& run, std::vector<std::string> warnings, const Notifier& tell,
                     const Json& more_fields) {
  for (const std::string& warning : published.warnings) tell(warnings.emplace_back(warning));
  if (const std::optional<std::string> warning = leave_best_rules(problem.task, results, run))
    tell(warnings.emplace_back(*warning));
  const std::unique_ptr<StudyView> view = program_view(problem.handler);
  const Path page = run / "report.html";
  check_report_is_ours(page);
  write_file(page, html_report(view->page(Study::open(run, true), results, run)));
  Json fields = results_json(results);
  fields["qemu"] = json_of(published.qemu);
  fields["warnings"] = warnings;
  fields.update(more_fields);
  return answer(fields,
                view->summary(results, {{"QEMU", published.qemu.detail}}) + "\n" + next_steps(run, results));
}

}  // namespace motesmith::api

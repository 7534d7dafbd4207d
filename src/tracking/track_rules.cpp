#include "tracking/track_rules.h"

#include <fmt/core.h>

#include "base/error.h"
#include "compile/executable.h"
#include "graph/kernels.h"
#include "rules/params.h"

namespace motesmith {

TrackRules::TrackRules(const RuleSettings& settings, const TrackingData& data)
    : script_(rules::parse({settings.file, settings.text, settings.first_line})),
      vocabulary_{.period_s = data.rate_hz > 0 ? 1 / data.rate_hz : 0} {
  if (settings.text.empty()) return;
  for (const std::string& hole : rules::holes_of(script_))
    rules::fail_at(script_.source, script_.find(hole)->name_extent.first,
                   "a tracker's rules cannot be searched for",
                   "Write this one out, as in: inside(0, 0, 80, 60) > 2");
  if (script_.names_of(rules::Statement::Kind::output).empty())
    rules::fail_at(script_.source, 0, "these rules have no output",
                   "Add one, as in: output people = objects");
  const Sequence& first = data.sequences[0];
  for (const Sequence& sequence : data.sequences) {
    if (sequence.footage.across != first.footage.across || sequence.footage.down != first.footage.down)
      throw InputError(
          sequence.name,
          fmt::format("its frames differ in size from those of {}, so the rules' pixels are ambiguous",
                      first.name),
          "Give the frames one size, or remove [rules].");
  }
  vocabulary_.pixel_scales = {static_cast<float>(1 / first.footage.across),
                              static_cast<float>(1 / first.footage.down)};
  script_ = rules::with_values(script_, rules::values_of(script_));
  graph_for(1);
}

Graph TrackRules::graph_for(int tracks) const {
  rules::Vocabulary vocabulary = vocabulary_;
  vocabulary.tracks = tracks;
  return rules::Translation(script_, vocabulary)
      .adjustable_reasoning(script_.names_of(rules::Statement::Kind::output))
      .follow;
}

Program TrackRules::added_to(Program program) const {
  if (script_.statements.empty()) return program;
  Graph& follow = std::ranges::find(program.entries, std::string(kFollowEntry), &Entry::name)->graph;
  follow.outputs = outputs_for(graph_for(follow.outputs[0]->type.rows()), {ops::flatten(follow.outputs[0])});
  return program;
}

std::vector<std::vector<float>> TrackRules::on_truth(const Clip& clip) const {
  if (script_.statements.empty()) return {};
  const BoxSpan truth = clip.with_lead_in().truth();
  // Some slots are spare, as a tracker's are, to remember the objects that are hidden.
  const int tracks =
      2 * static_cast<int>(std::ranges::max_element(truth, {}, &std::vector<Box>::size)->size()) + 1;
  const Graph graph = graph_for(tracks);
  Interpreter host(compile(graph));
  std::vector<std::vector<float>> outputs(graph.outputs[0]->type.count() - tracks * MS_REPORT);
  std::map<int, size_t> ids;
  for (size_t frame = 0; frame < truth.size(); ++frame) {
    std::vector<float> reports;
    for (const Box& stored : truth[frame]) {
      const Box box = clip.sequence->footage.in_input(stored);
      const auto id = static_cast<double>(ids.emplace(box.id, ids.size() + 1).first->second);
      for (const double value : {id, box.left, box.top, box.width, box.height, 1.0})
        reports.push_back(static_cast<float>(value));
    }
    reports.resize(static_cast<size_t>(tracks) * MS_REPORT);
    host.call(kRunEntry, reports.data());
    const std::vector<float> result = from_bytes<float>(to_bytes(host.output()));
    for (size_t i = 0; i < outputs.size() && frame + clip.length() >= truth.size(); ++i)
      outputs[i].push_back(result[reports.size() + i]);
  }
  return outputs;
}

}  // namespace motesmith

#include "odometry/journey_test.h"

#include <algorithm>
#include <cmath>

#include "display/markup.h"
#include "display/plot.h"
#include "odometry/filter_note.h"
#include "odometry/filter_tuning.h"
#include "odometry/path_scoring.h"
#include "problem/part_score.h"

namespace motesmith {
namespace {

// A test journey, thinned for drawing. Each line is east and north in turn.
struct DrawnPath {
  std::string name;
  std::vector<float> truth, inertial, fused, fixes;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DrawnPath, name, truth, inertial, fused, fixes)

constexpr size_t kMostDrawnPaths = 12, kMostDrawnPoints = 400;

std::vector<float> drawn_line(const std::vector<Position>& points) {
  std::vector<float> line;
  for (const Position& point : even_sample(points, kMostDrawnPoints))
    line.insert(line.end(), {static_cast<float>(point.real()), static_cast<float>(point.imag())});
  return line;
}

Trace unzipped(const std::vector<float>& line) {
  Trace trace;
  for (size_t i = 0; i < line.size() / 2 * 2; ++i) (i % 2 == 0 ? trace.x : trace.y).push_back(line[i]);
  return trace;
}

void add_estimates(Plot& plot, const Trace& inertial, const Trace& fused) {
  plot.line("inertial", inertial);
  plot.line("fused", fused);
  plot.key("inertial", "inertial alone");
  if (!fused.x.empty()) plot.key("fused", "with fixes");
}

std::string journey_plot(const DrawnPath& path) {
  const Trace truth = unzipped(path.truth), inertial = unzipped(path.inertial), fused = unzipped(path.fused),
              fixes = unzipped(path.fixes);
  // Where there are fixes, a path without them may drift out of the picture.
  const Trace& framed = fused.x.empty() ? inertial : fused;
  const auto [east, north] = map_scales("Metres east", Bounds().add(truth.x).add(framed.x), "Metres north",
                                        Bounds().add(truth.y).add(framed.y));
  Plot plot(path.name, east, north);
  plot.line("truth", truth);
  plot.key("truth", "truth");
  add_estimates(plot, inertial, fused);
  for (size_t i = 0; i < fixes.x.size(); ++i) plot.dot("fix", fixes.x[i], fixes.y[i]);
  if (!fixes.x.empty()) plot.key("fix", "fixes");
  return plot.html("square");
}

std::string drift_plot(const std::string& name, const Trace& inertial, const Trace& fused) {
  Plot plot(name + ": error", linear_scale("Seconds", Bounds{0, 0}.add(inertial.x)),
            linear_scale("Metres from the truth", Bounds{0, 0}.add(inertial.y).add(fused.y)));
  add_estimates(plot, inertial, fused);
  return plot.html("square");
}

}  // namespace

void test_journeys(const WindowProblem& problem, const Deployment& deployment, TestResult& test) {
  const Dataset& data = problem.data;
  const FilterNote note = filter_note(problem);
  const StreamRunner run = host_stream(deployment.program);
  std::vector<PathErrors> journeys;
  for (const Segment& segment : data.segments) {
    if (!segment.test || segment.rows < deployment.window.length + deployment.window.stride) continue;
    const Bytes samples = program_input(data, segment, 0, segment.rows, problem.recipe.count_scales());
    const Trajectory inertial(run(samples, {}), note, deployment.window, {});
    test.windows += static_cast<int>(inertial.rows.size());
    const Recording& recording = data.recordings[segment.recording];
    const auto truth = recording.journey.truth.begin() + segment.first_row;
    const std::vector<Position> placed =
        journeys.emplace_back().add_inertial(data, segment, inertial, note.span_s);
    const auto drift = [&](const std::vector<Position>& positions, const Trajectory& trajectory,
                           size_t first) {
      std::vector<std::pair<double, double>> errors;
      for (size_t i = first; i < positions.size(); ++i)
        errors.emplace_back(trajectory.rows[i] / data.rate_hz,
                            std::abs(positions[i] - truth[trajectory.rows[i]]));
      return trace_of(recording.name, errors);
    };
    Trace fused_drift;
    DrawnPath path{segment.group < 0 ? recording.name : data.groups[segment.group],
                   drawn_line({truth, truth + segment.rows}), drawn_line(placed)};
    if (const std::vector<TimedFix> fixes = fixes_in(data, segment, note); !fixes.empty()) {
      const Trajectory fused(run(samples, fixes), note, deployment.window, fixes);
      journeys.back().add_fused(data, segment, fused);
      const auto first = std::ranges::lower_bound(fused.rows, fixes[0].after) - fused.rows.begin();
      path.fused = drawn_line({fused.positions.begin() + first, fused.positions.end()});
      fused_drift = drift(fused.positions, fused, first);
      std::vector<Position> places;
      for (const TimedFix& fix : fixes_in(data, segment, {.measured = {"east", "north"}})) {
        const std::vector<float> values = from_bytes<float>(fix.values);
        if (!std::isnan(values[0])) places.emplace_back(values[0], values[1]);
      }
      path.fixes = drawn_line(places);
    }
    test.parts["journey"].push_back(part_score(path.name, inertial.rows.size(), journeys.back().measures()));
    if (test.plots["paths"].size() == kMostDrawnPaths) continue;
    test.plots["paths"].push_back(path);
    test.plots["drifts"].push_back(drift(placed, inertial, 0));
    test.plots["fused_drifts"].push_back(fused_drift);
  }
  test.units = {"journeys", static_cast<int>(journeys.size())};
  test.figures = PathErrors::figures_of(journeys);
}

std::string journey_charts(const TestResult& test) {
  const auto paths = stored_list<DrawnPath>(test.plots, "paths");
  // The metres from the truth against the seconds, for each path.
  const auto drifts = stored_list<Trace>(test.plots, "drifts"),
             fused = stored_list<Trace>(test.plots, "fused_drifts");
  std::string plots;
  for (size_t i = 0; i < paths.size(); ++i) {
    plots += journey_plot(paths[i]);
    if (i < drifts.size()) plots += drift_plot(paths[i].name, drifts[i], fused.at(i));
  }
  return titled("Test journeys", side_by_side(plots, "pairs"));
}

}  // namespace motesmith

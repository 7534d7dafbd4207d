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
constexpr double kLongestIntervalS = 150, kMostThinnedS = 1800;
constexpr int kIntervalPhases = 2;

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

// The error with ever fewer of the test journeys' fixes. Each interval is tried from several starts.
void add_interval_errors(const WindowProblem& problem, const Deployment& deployment, const StreamRunner& run,
                         TestResult& test) {
  const Dataset& data = problem.data;
  const FilterNote note = filter_note(problem);
  std::vector<Segment> journeys;
  double rows = 0, fixes = 0;
  for (const Segment& segment : data.segments) {
    const auto count = segment.test ? std::ranges::count_if(fixes_of(data, segment), &Fix::has_position) : 0;
    if (count == 0 || segment.rows < deployment.window.length + deployment.window.stride ||
        rows > kMostThinnedS * data.rate_hz)
      continue;
    journeys.push_back(segment);
    rows += segment.rows;
    fixes += static_cast<double>(count);
  }
  if (journeys.empty() || note.measured.empty()) return;
  const double usual_s = rows / fixes / data.rate_hz,
               mean_s = rows / static_cast<double>(journeys.size()) / data.rate_hz;
  PlotPoints fused, held;
  for (int every = 1; every * usual_s <= std::min(mean_s / 2, kLongestIntervalS); every *= 2) {
    const int phases = std::min(every, kIntervalPhases);
    PathErrors all;
    for (const Segment& segment : journeys) {
      const Bytes samples = program_input(data, segment, 0, segment.rows, problem.recipe.count_scales());
      for (int phase = 0; phase < phases; ++phase) {
        const std::vector<Fix> kept =
            fixes_of(data, segment, {.rows = every}, static_cast<double>(phase) / phases);
        const std::vector<TimedFix> timed = timed_fixes(kept, segment, note);
        PathErrors one;
        one.add_fused(data, segment, kept, {run(samples, timed), note, deployment.window, timed});
        all += one;
      }
    }
    const Measures errors = all.measures();
    if (!errors.contains(kFusedAte)) break;
    fused.emplace_back(every * usual_s, errors.at(kFusedAte));
    held.emplace_back(every * usual_s, errors.at(kHeldAte));
  }
  if (fused.size() > 1)
    test.plots["fix_intervals"] = {trace_of("with fixes", fused), trace_of("holding the last fix", held)};
}

std::string interval_chart(const std::vector<Trace>& errors) {
  if (errors.size() != 2) return "";
  Plot plot("Error against the time between fixes",
            log_scale("Seconds between fixes", Bounds().add(errors[0].x)),
            linear_scale("Metres from the truth", Bounds{0, 0}.add(errors[0].y).add(errors[1].y)));
  for (const auto& [style, trace] : {std::pair("fused", errors[0]), {"inertial", errors[1]}}) {
    plot.line(style, trace);
    plot.key(style, trace.name);
  }
  return titled("Fewer fixes",
                element("p", "",
                        "A receiver that sleeps for longer saves battery. This is the same program, with the "
                        "test journeys' fixes thinned. Set data.fixes.every to tune it for one interval.") +
                    plot.html());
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
    const std::vector<Fix> used = fixes_of(data, segment, problem.task.data.journey.fixes_every);
    if (const std::vector<TimedFix> fixes = timed_fixes(used, segment, note); !fixes.empty()) {
      const Trajectory fused(run(samples, fixes), note, deployment.window, fixes);
      journeys.back().add_fused(data, segment, used, fused);
      const auto first = std::ranges::lower_bound(fused.rows, fixes[0].after) - fused.rows.begin();
      path.fused = drawn_line({fused.positions.begin() + first, fused.positions.end()});
      fused_drift = drift(fused.positions, fused, first);
      std::vector<Position> places;
      for (const Fix& fix : used) {
        if (fix.has_position()) places.emplace_back(fix.values.at("east"), fix.values.at("north"));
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
  add_interval_errors(problem, deployment, run, test);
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
  return interval_chart(stored_list<Trace>(test.plots, "fix_intervals")) +
         titled("Test journeys", side_by_side(plots, "pairs"));
}

}  // namespace motesmith

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "data/load.h"
#include "data/text/names.h"
#include "ops/ops.h"
#include "windowed/heads/regression.h"
#include "windowed/window_problem.h"

namespace motesmith {
namespace {

constexpr const char* kHorizonKey = "data.horizon";

int horizon_rows(const Task& task, const Dataset& data) {
  const std::string place = task.data.place(kHorizonKey);
  const auto given = task.kind_values.find(kHorizonKey);
  if (given != task.kind_values.end()) {
    if (const auto* duration = std::get_if<std::string>(&given->second))
      return rows_in({.seconds = parse_seconds(*duration, place)}, data, place);
    if (const auto* rows = std::get_if<int64_t>(&given->second); rows && *rows >= 1 && *rows <= 1'000'000'000)
      return static_cast<int>(*rows);
  }
  throw InputError(place, "a forecast needs to know how far ahead to predict",
                   R"(Write a count of rows above 0 or a duration under [data], as in horizon = "10m".)");
}

// The channel that holds each target's past.
std::vector<int> target_channels(const Task& task, const Dataset& data) {
  std::vector<int> channels;
  for (const std::string& target : data.targets) {
    const auto channel = std::ranges::find(data.channels, lower_case(target), lower_case);
    if (channel == data.channels.end()) {
      throw InputError(
          task.data.place("data.targets"), in_quotes(target) + " is not a column of the recordings",
          "A forecast predicts its own inputs, so name some of: " + first_few(data.channels) + ".");
    }
    channels.push_back(static_cast<int>(channel - data.channels.begin()));
  }
  return channels;
}

// True if `next` goes on where `segment` ends, as blocks of one recording do, and is in the same split.
bool continues(const Dataset& data, const Segment& segment, const Segment& next) {
  const double gap_rows = (next.start_s - segment.start_s) * data.rate_hz - segment.rows;
  return next.recording == segment.recording && next.first_row == segment.first_row + segment.rows &&
         next.test == segment.test && next.group == segment.group &&
         (data.rate_hz == 0 || std::abs(gap_rows) < 0.5);
}

// Ends each segment at the last row whose future is known. That future never lies across a break in time, and
// a training row's never lies in the test data.
void keep_rows_with_a_future(const Dataset& data, std::vector<Segment>& segments, int horizon) {
  std::ranges::sort(segments, {},
                    [](const Segment& segment) { return std::pair(segment.recording, segment.first_row); });
  const std::vector<Segment> whole = segments;
  int end_of_run = 0;
  for (size_t i = whole.size(); i-- > 0;) {
    if (i + 1 == whole.size() || !continues(data, whole[i], whole[i + 1]))
      end_of_run = whole[i].first_row + whole[i].rows;
    segments[i].rows = std::min(whole[i].rows, end_of_run - horizon - whole[i].first_row);
  }
  std::erase_if(segments, [](const Segment& segment) { return segment.rows <= 0; });
}

// Predicts some of its own input channels, a horizon after the window's last row.
class Forecast : public Regression {
 public:
  using Regression::Regression;

  // Each row's targets become those of the row a horizon later, and the rest is a regression.
  Dataset load(const Task& task, const DataOptions& options) const override {
    Dataset data = load_dataset(options);
    if (data.medium != Medium::signal || data.example_rows > 0) {
      throw InputError(options.path.string(),
                       "a forecast needs recordings over time, and these are separate examples",
                       "Give logs with a row for each moment, and a data.window of 2 rows or more.");
    }
    target_channels(task, data);
    const int horizon = horizon_rows(task, data);
    for (Recording& recording : data.recordings) {
      const auto ahead = std::min(std::ssize(recording.targets), horizon * std::ssize(data.targets));
      std::rotate(recording.targets.begin(), recording.targets.begin() + ahead, recording.targets.end());
    }
    keep_rows_with_a_future(data, data.segments, horizon);
    for (const bool is_test : {false, true}) {
      if (std::ranges::count(data.segments, is_test, &Segment::test) > 0) continue;
      throw InputError(options.place(kHorizonKey),
                       fmt::format("the {} data has no unbroken run of more than {} rows",
                                   is_test ? "test" : "training", horizon),
                       "Shorten the horizon, or record for longer.");
    }
    data.hash = hash_of(data);
    return data;
  }

  void describe(const WindowProblem& problem, ProgramSetup& setup) const override {
    setup.details["horizon_rows"] = horizon_rows(problem.task, problem.data);
  }

  void prepare(const Task& task, const Dataset& data, const std::vector<WindowShape>& /*shapes*/,
               const FrontEnd& front_end, std::vector<Setting>& /*settings*/) override {
    front_end_ = &front_end;
    channels_ = target_channels(task, data);
  }

  // A linear model of the raw samples is an autoregression, which is hard to beat and quick to fit.
  void add_starts(const FrontEnd& front_end, Starts& starts) const override {
    starts.add("mlp", "raw", 0, "none", {{"hidden_layers", 0}, {"dropout", 0.0}});
    starts.add("mlp", "raw", 0, "none", {{"units", 32}, {"dropout", 0.0}});
    front_end.add_starts(starts);
  }

  // Statistics and spectra of a window do not say where it ends, so they get the targets' last values too.
  std::vector<rules::Term> extra_features(const Point& point, const Value& window) const override {
    if (word_at(point, "model.input") == "raw") return {};
    const Value readings = build_readings(window, front_end_->channels, Arithmetic::floating);
    const Value last_row = ops::flatten(ops::slice_rows(readings, window->type.rows() - 1, 1));
    std::vector<rules::Term> terms;
    terms.reserve(channels_.size());
    for (const int channel : channels_)
      terms.push_back({named(ops::slice_rows(last_row, channel, 1), "last_value"), rules::Type::number,
                       rules::Stage::window});
    return terms;
  }

  void add_test_results(const Task& task, const TestedWindows& tested, TestResult& test) const override {
    Regression::add_test_results(task, tested, test);
    const Dataset& data = tested.data;
    const auto last_values = [&](std::span<const Window> windows) {
      Outcomes outcomes{.truths = truths(data, windows, tested.shape.length)};
      for (const Window& window : windows) {
        const float* row = data.row(data.segments[window.segment], window.offset + tested.shape.length - 1);
        for (const int channel : channels_) outcomes.outputs.push_back(row[channel]);
      }
      return outcomes;
    };
    // It learns nothing, so every training window counts as held out.
    test.baselines.push_back(
        {"last value", score(last_values(cut_windows(data, tested.shape, Split::train)), task.window_metric),
         figures(last_values(tested.windows), data, tested.windows)});
  }

  void add_export_notes(const ProgramSetup& setup, ExportOptions& options) const override {
    Regression::add_export_notes(setup, options);
    options.labels_note += " They are predicted " + horizon_text(setup) + ".";
  }

  void add_summary(const Results& results, KindSummary& summary) const override {
    summary.method_facts.push_back({"Horizon", horizon_text(results.program())});
  }

 private:
  static std::string horizon_text(const ProgramSetup& setup) {
    const int rows = stored_field<int>(setup.details, "horizon_rows");
    const std::string time = setup.rate_hz > 0 ? " (" + format_seconds(rows / setup.rate_hz) + ")" : "";
    return counted(rows, "row") + time + " after the window's last row";
  }

  const FrontEnd* front_end_ = nullptr;
  std::vector<int> channels_;
};

}  // namespace

extern const HeadFactory kForecastHead = make_head<Forecast>;

}  // namespace motesmith

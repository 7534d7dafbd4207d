#include "windowed/training/timeline.h"

#include <cmath>

#include "compile/interpreter.h"
#include "rules/synthesis.h"

namespace motesmith {
namespace {

// A class shows only once it fills most of a window, and a rule may wait for it to settle. Mixed events lie
// close together, so they get one window.
constexpr double kDefaultToleranceWindows = 3;

}  // namespace

Timeline::Timeline(const Dataset& data, WindowShape shape, std::optional<double> tolerance,
                   const std::function<bool(const Segment&)>& is_wanted)
    : period_s(shape.stride / data.rate_hz),
      tolerance_s(
          tolerance.value_or((data.mixing ? 1 : kDefaultToleranceWindows) * shape.length / data.rate_hz)) {
  std::map<int, rules::Interval> interval_of;
  int tick = 0;
  for (int index = 0; index < std::ssize(data.streams); ++index) {
    const Segment& stream = data.streams[index];
    if (!is_wanted(stream) || stream.rows < shape.length) continue;
    const int first = tick;
    for (int offset = 0; offset + shape.length <= stream.rows; offset += shape.stride) {
      windows.push_back({index, offset});
      ticks.push_back(tick++);
    }
    recorded.push_back(interval_of[index] = {first, tick});
    tick += rules::kLongestSynthesised + 1;
  }
  const bool is_of_test = !windows.empty() && data.streams[windows[0].segment].test;
  for (const Event& event : data.events) {
    // Even the name of an event that only the test data has must not steer a search.
    if (data.streams[event.stream].test && !is_of_test) continue;
    std::vector<rules::TrueEvent>& alike = true_events[event.name];
    if (!interval_of.contains(event.stream)) continue;
    const rules::Interval whole = interval_of.at(event.stream);
    // A result comes at the end of its window.
    const auto tick_at = [&](double seconds) {
      return whole.first +
             (seconds - data.streams[event.stream].start_s - shape.length / data.rate_hz) / period_s;
    };
    const auto within = [&](double place) {
      return static_cast<int>(std::clamp<double>(place, whole.first, whole.end));
    };
    // Where an event was mixed in, its start is exact.
    alike.push_back({{within(std::ceil(tick_at(event.start_s - (data.mixing ? 0 : tolerance_s)))),
                      within(std::floor(tick_at(event.end_s + tolerance_s)) + 1)},
                     tick_at(event.start_s),
                     event.may_repeat});
  }
  for (auto& [name, alike] : true_events) std::ranges::sort(alike, {}, &rules::TrueEvent::start);
}

rules::Intervals Timeline::intervals_of(std::span<const float> table, int column, float threshold) const {
  rules::Intervals intervals;
  for (size_t row = 0; row < ticks.size(); ++row) {
    if (table[row * (table.size() / ticks.size()) + column] > threshold)
      rules::extend(intervals, {ticks[row], ticks[row] + 1});
  }
  return intervals;
}

std::vector<float> follow_over(std::span<const Window> windows, const Graph& follow,
                               const std::vector<const float*>& inputs) {
  Interpreter host(compile(follow, Placing::first_fit));
  std::vector<float> results;
  results.reserve(windows.size() * follow.outputs[0]->type.count());
  std::vector<const void*> rows(follow.inputs.size());
  for (size_t row = 0; row < windows.size(); ++row) {
    if (windows[row].offset == 0) host.reset();
    for (size_t i = 0; i < rows.size(); ++i) rows[i] = inputs[i] + row * follow.inputs[i]->type.count();
    host.call(kRunEntry, rows);
    results.insert(results.end(), host.floats().begin(), host.floats().end());
  }
  return results;
}

}  // namespace motesmith

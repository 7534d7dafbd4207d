#pragma once

#include "problem/intervals.h"
#include "windowed/training/timeline.h"
#include "windowed/window_problem.h"

namespace motesmith {

using CountsByEvent = std::map<std::string, rules::EventCounts>;  // by event

inline bool scores_events(const std::string& metric) {
  return metric == kEventMetric || metric == kEventRecall;
}

// The mean of the events' F1s, their recall and precision, the mean delay of those that were found, and the
// false alarms an hour.
Measures event_measures(const CountsByEvent& counts, double period_s, double hours);

// The counts of events over the streams of one group or recording.
struct EventUnit {
  CountsByEvent counts;
  double hours = 0;
  double distinct_share = 1;  // of those hours, if they were mixed from fewer
};
// Those measures, and each event's F1, with their intervals.
std::map<std::string, Figure> event_figures(const std::vector<EventUnit>& units, double period_s);

// Streams the test recordings through the program, and adds those figures, each event's own scores and its
// timelines.
void test_events(const WindowProblem& problem, const Deployment& deployment, TestResult& test_result);

}  // namespace motesmith

#pragma once

#include "problem/intervals.h"
#include "windowed/training/timeline.h"
#include "windowed/window_problem.h"

namespace motesmith {

using Tallies = std::map<std::string, rules::EventCounts>;  // by event

// The mean of the events' F1s, the mean delay of those that were found, and the false alarms an hour.
Measures event_measures(const Tallies& tallies, double period_s, double hours);

// What the rules made of the streams of one group or recording.
struct EventUnit {
  Tallies tallies;
  double hours = 0;
};
// Those measures, and each event's F1, with their intervals.
std::map<std::string, Figure> event_figures(const std::vector<EventUnit>& units, double period_s);

// Adds those, each event's own figures and its timelines, from streaming the test recordings through the
// program.
void test_events(const WindowProblem& problem, const Deployment& deployment, TestResult& test_result);

std::string event_charts(const TestResult& test);

}  // namespace motesmith

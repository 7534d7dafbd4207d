#pragma once

#include "pipeline/timeline.h"
#include "pipeline/window_problem.h"

namespace motesmith {

using Tallies = std::map<std::string, rules::Tally>;  // by event

// The mean of the events' F1s, the mean delay of those that were found, and the false alarms an hour.
Measures event_measures(const Tallies& tallies, double period_s, double hours);

// Those, and each event's own F1, from streaming the test recordings through the program.
std::map<std::string, Figure> event_figures(const WindowProblem& problem, const Shipment& shipment);

// Throws an InputError unless the rules suit the data, its events and the task's layers.
void check_rules(const WindowProblem& problem);

}  // namespace motesmith

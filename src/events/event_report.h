#pragma once

#include "display/trace.h"
#include "problem/kind_handler.h"

// What a summary and a report say about a test of events.
namespace motesmith {

// The keys of the worst errors in TestResult::parts.
inline constexpr const char *kFalseAlarmParts = "false_alarm", *kMissParts = "miss";
// The key in TestResult::plots of how much recorded sound the test's streams were mixed from.
inline constexpr const char* kSourceHours = "source_hours";

// One event over one test stream, in seconds from the start of its recording.
struct DrawnEvent {
  std::string recording, event;
  float start_s = 0, end_s = 0;
  Trace allowed;  // for each true one, the first and the last time at which a report counts
  std::vector<float> alarms;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DrawnEvent, recording, event, start_s, end_s, allowed, alarms)

void add_event_facts(const Results& results, KindSummary& summary);
std::string event_charts(const TestResult& test);

}  // namespace motesmith

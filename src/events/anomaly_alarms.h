#pragma once

#include "windowed/window_problem.h"

// An anomaly detector's alarm is a rule, which is scored by the recordings' labels.
namespace motesmith {

inline constexpr const char* kAlarmOutput = "alarm";

// Returns the task's rules with an alarm for a score that stays above its threshold. Returns nothing if they
// have outputs of their own, or if the recordings are not over time.
std::optional<rules::Script> with_default_alarm(const WindowProblem& problem, WindowShape window);

// Streams the test recordings through a program that has an alarm. It adds the false alarms an hour of normal
// data, and the share of anomalous stretches in which the alarm is on.
void test_alarms(const WindowProblem& problem, const Deployment& deployment, TestResult& test);

}  // namespace motesmith

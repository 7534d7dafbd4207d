#pragma once

#include <optional>
#include <span>

// A few hours of data cannot count a rate of one false alarm an hour. But false alarms thin out about
// exponentially as a threshold or a hold time rises, so the rate can be extrapolated from where they are
// many.
namespace motesmith {

// An exponential fit to counts of false alarms that were taken at even steps of one param, loosest first.
class FalseAlarmTail {
 public:
  // Returns nothing unless the counts fall. The streams repeat each recorded sound about `repeats` times, so
  // that many false alarms say no more than one would.
  static std::optional<FalseAlarmTail> fitted(std::span<const int> counts, double repeats);

  double first_step() const { return first_step_; }
  // Returns the count to expect at this step, plus one standard error.
  double count_at(double step) const;
  // Returns the least step at which that is at most `count`.
  double step_for(double count) const;

 private:
  FalseAlarmTail() = default;

  double first_step_ = 0, count_ = 0;
  double scale_ = 0;  // The count falls by a factor of e over this many steps.
  double error_ = 0;  // This is the relative standard error of both.
};

// Returns the most false alarms that chance would give, 19 times in 20, where `expected` are due.
int most_by_chance(double expected);

}  // namespace motesmith

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "data/options.h"

namespace motesmith {

// Reads a column of times of day, such as 09:30:00.250, or of dates with times, such as
// 2024-05-17T09:30:00+02:00, 17/05/2024 09:30:00 or May 17, 2024 9:30:00 AM.
class TimestampReader {
 public:
  explicit TimestampReader(DateOrder order = DateOrder::unstated) : order_(order) {}

  // Returns seconds since midnight or since 1970. A double would lose the nanoseconds.
  std::optional<long double> read(std::string_view cell);
  // Returns true if an ambiguous date such as 01/02/2024 was assumed to have its day first.
  bool has_guessed() const { return has_guessed_; }
  // Throws an InputError if the order was guessed and matters, which it does once the times span several
  // days.
  void check_guess(const std::string& place) const;
  bool guess_matters() const { return has_guessed_ && has_many_dates_; }

 private:
  std::optional<int> days_of(std::string_view date);

  DateOrder order_;
  std::string date_;  // The latest date is cached, since most rows repeat it.
  std::optional<int> days_;
  bool has_guessed_ = false, has_many_dates_ = false;
};

// Parses one cell by itself. Returns nothing for a date whose order would have to be guessed.
std::optional<double> parse_timestamp(std::string_view cell);

}  // namespace motesmith

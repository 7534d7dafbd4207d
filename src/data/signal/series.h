#pragma once

#include <string>
#include <vector>

#include "data/dataset.h"
#include "data/detect/columns.h"
#include "data/options.h"
#include "data/signal/clock.h"

namespace motesmith {

// The rows [first_row, end_row) of a recording, with their label and group if those are known.
struct Span {
  int first_row = 0;
  int end_row = 0;
  std::string label;
  std::string group;
};

struct RowState {
  bool bad = false;
  bool follows_break = false;
  bool is_test = false;  // True if a column such as "split" marks the row as test data.
};

// One recording as a reader returns it, whatever the file's format.
struct Series {
  std::string place;  // It names the file in messages.
  Medium medium = Medium::signal;
  int image_width = 0;
  int pixel_bits = 0;    // It is 8 or 16, or 0 if the file does not show which.
  int example_rows = 0;  // If it is not 0, each run of this many rows is an independent example.
  std::vector<std::string> channels;
  std::vector<std::string> units;  // Each channel's unit, where the file states one. Images have none.
  std::vector<std::string> target_names;
  std::vector<float> samples;  // They are stored row by row. A bad row holds zeros.
  std::vector<float> targets;  // They are stored like the samples.
  std::vector<RowState> rows;
  SampleClock clock;
  std::vector<double> row_order;  // A table has no clock, so this holds each row's time, or 0.
  // The spans cover every row. A new one starts where the label or group column changes.
  std::vector<Span> spans;
  bool has_label_column = false;
  std::string label_column;  // It is empty if the labels come from an array.
  std::string group_column;
  bool has_time_column = false;
  std::set<TimeColumnUse> time_columns;  // There may be one for each sensor that was joined.
  std::vector<Skipped> skipped_columns;
  std::string first_bad_row;  // It gives the row's place and the cause.
  int64_t filled_values = 0;
  std::vector<std::string> warnings;
  // After resampling, these give the nearest row of the file for each row, and the file's own length and
  // rate.
  std::vector<int> file_rows;
  int rows_in_file = 0;
  double rate_in_file_hz = 0;
  bool is_reversed = false;  // True if the file has the newest row first.

  int row_count() const { return static_cast<int>(rows.size()); }
  // Returns the first row at or after the given row of the file.
  int row_from_file(int file_row) const;
  Series without_rows() const;

  // The remaining methods are for readers.
  void name_columns(const Columns& columns);
  // Sets the clock from a time column. If the newest row came first, it reverses the rows.
  void set_times(TimeColumn column, const DataOptions& options, double expected_hz, const std::string& at);
  void set_even_clock(double rate_hz);
  // Labels further rows. The last span is extended if it has the same label and group.
  void annotate(int first_row, int end_row, const std::string& label, const std::string& group);
  // Names a row of a file without lines, as NumPy would index it: "walk.npy[7]" is the eighth row or example.
  std::string row_place(int row) const;
  // Throws an InputError, unless the task skips bad rows. In that case the caller must mark the row, or leave
  // a NaN.
  void reject_row(const DataOptions& options, const std::string& at, const std::string& cause,
                  const std::string& remedy);
};

// Appends the recording to `data`, with its streams and a segment for each unbroken part of `spans`. It moves
// the samples out of the series. Returns the index in `spans` of each new segment.
std::vector<int> add_recording(Dataset& data, const std::string& name, Series& series,
                               const std::vector<Span>& spans);

void warn_of_bad_rows(Dataset& data, const std::string& first_bad_row);

}  // namespace motesmith

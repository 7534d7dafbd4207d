#pragma once

#include <string>
#include <vector>

#include "data/dataset.h"
#include "data/detect/columns.h"
#include "data/options.h"
#include "data/signal/clock.h"

namespace motesmith {

// Rows [first_row, end_row) of a recording, and whose they are where that is known.
struct Span {
  int first_row = 0;
  int end_row = 0;
  std::string label;
  std::string group;
};

struct RowState {
  bool bad = false;
  bool follows_break = false;
  bool is_test = false;  // by a column that names its side
};

// One recording as a reader gives it, whatever the file's format.
struct Series {
  std::string place;  // its file, for messages
  Medium medium = Medium::signal;
  int image_width = 0;
  int pixel_bits = 0;    // 8 or 16; 0 if the file does not show which
  int example_rows = 0;  // unless 0, each run of this many rows is an example, unrelated to the next
  std::vector<std::string> channels;
  std::vector<std::string> units;  // of the channels, where stated; empty for images
  std::vector<std::string> target_names;
  std::vector<float> samples;  // row by row; zeros in a bad row
  std::vector<float> targets;  // likewise
  std::vector<RowState> rows;
  Clock clock;
  std::vector<double> row_order;  // of a table, which has no clock: each row's time, or 0
  std::vector<Span> spans;        // cover every row; a new one starts where the label or group column changes
  bool has_label_column = false;
  std::string label_column;  // empty for a label array
  bool has_time_column = false;
  std::vector<std::string> word_columns;  // the headings of those that were passed over
  std::string first_bad_row;              // its place and cause
  int64_t filled_values = 0;
  std::vector<std::string> warnings;
  // Once it has been resampled: the row of the file that each is nearest to, and how many the file has.
  std::vector<int> file_rows;
  int rows_in_file = 0;
  double rate_in_file_hz = 0;

  int row_count() const { return static_cast<int>(rows.size()); }
  // The first row from this one of the file on.
  int row_from_file(int file_row) const;
  Series without_rows() const;

  // For readers.
  void name_columns(const Columns& columns);
  void set_clock(Clock measured);
  void set_even_clock(double rate_hz);
  // Extends the spans over rows that follow them.
  void annotate(int first_row, int end_row, const std::string& label, const std::string& group);
  // In a file with no lines, as NumPy would index it: "walk.npy[7]" is the eighth row, or example.
  std::string row_place(int row) const;
  // Throws an InputError, unless the task skips bad rows. The caller marks the row, or leaves a NaN.
  void reject_row(const DataOptions& options, const std::string& at, const std::string& cause,
                  const std::string& remedy);
};

// Appends the recording to `data`, with a segment for each unbroken part of `spans`, and its streams. The
// series' samples are moved. Returns the index in `spans` of each new segment.
std::vector<int> add_recording(Dataset& data, const std::string& name, Series& series,
                               const std::vector<Span>& spans);

void warn_of_bad_rows(Dataset& data, const std::string& first_bad_row);

}  // namespace motesmith

#pragma once

#include "base/files.h"
#include "graph/graph.h"

namespace motesmith {

struct ExportOptions {
  std::string name = "model";
  std::vector<std::string> channels, labels;
  std::string labels_note = "The outputs are the probabilities of these.";
  double rate_hz = 0;  // The rate is 0 if it is unknown.
  int stride = 0;
  std::vector<std::string> notes;        // These lines go into the header's opening comment.
  std::vector<Bytes> self_test_windows;  // With no windows, the export has no self-test.
  // If the input or the output is several tensors one after another, these are their types.
  std::vector<TensorType> input_parts, output_parts;
  // For a program with a `follow` entry, these describe its result and name the indices in it.
  std::vector<std::string> result_notes;
  std::vector<std::pair<std::string, int>> result_macros;
  std::vector<std::string> fix_values;  // For a program with a `fix` entry, these name a fix's values.
  // If a sample is a whole frame, these lines describe it.
  std::vector<std::string> frame_notes;
  // These are the lowest and the highest valid reading of each channel, in the recordings' units. The list is
  // empty if they are not known.
  std::vector<std::pair<double, double>> input_ranges;
  std::vector<double> output_offsets;  // The firmware must add these to the outputs. There may be none.
  std::vector<float> count_scales;     // If the input is raw counts, each channel has a scale.

  // The remaining options do not change the C. See export_formats.h.
  std::string format = "c";
  std::vector<std::string> units;  // A channel's unit is empty if it was not stated.
  std::vector<std::string> score_lines, cost_lines;
  // The costs assume that the firmware pushes this many samples at once, and the README shows how. 0 means
  // that it passes whole windows.
  int block = 1;
};

// Throws an InputError at `place` unless `name` can prefix C identifiers and name a header.
void check_model_name(const std::string& name, const std::string& place);

// Generates the files of an export folder, for a program with a `run` entry and perhaps a `push` one.
// With `blanks`, the values of large arrays go there by name, and the arrays keep only their size. Such files
// compile sooner, to an image that differs only in those values. See Workload::blanks.
std::vector<TextFile> export_c(const Program& program, const ExportOptions& options,
                               std::map<std::string, Bytes>* blanks = nullptr);

// Lists every file name that export_c may produce for a model of this name.
std::vector<std::string> possible_source_names(const std::string& name);

// True if `text` starts with the banner of a generated file.
bool has_banner(const std::string& text);

}  // namespace motesmith

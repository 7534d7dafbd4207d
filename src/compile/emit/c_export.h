#pragma once

#include "base/files.h"
#include "graph/graph.h"

namespace motesmith {

struct ExportOptions {
  std::string name = "model";
  std::vector<std::string> channels, labels;
  std::string labels_note = "The outputs are the probabilities of these.";
  double rate_hz = 0;  // 0 if unknown
  int stride = 0;
  std::vector<std::string> notes;        // lines for the header's opening comment
  std::vector<Bytes> self_test_windows;  // without any, the export has no self-test
  // Where the input or the output is several tensors, one after another.
  std::vector<TensorType> input_parts, output_parts;
  // Of a program with a `follow` entry: what its result holds, and macros for places in it.
  std::vector<std::string> result_notes;
  std::vector<std::pair<std::string, int>> result_macros;
  std::vector<std::string> fix_values;  // of a program with a `fix` entry
  // If a sample is a whole frame, what that holds.
  std::vector<std::string> frame_notes;
  // The lowest and the highest valid reading of each channel, in the recordings' units; empty if not known.
  std::vector<std::pair<double, double>> input_ranges;
  std::vector<double> output_offsets;  // that firmware must add to the outputs; empty if there are none
  std::vector<float> count_scales;     // of the channels, if the input is raw counts

  // The rest leave the C as it is; see export_formats.h.
  std::string format = "c";
  std::vector<std::string> units;  // of the channels; empty where not stated
  std::vector<std::string> score_lines, cost_lines;
  // How the costed firmware feeds a stream, which the README then shows: so many samples at once, or with 0
  // whole windows.
  int block = 1;
};

// Throws an InputError at `place` unless `name` can prefix C identifiers and name a header.
void check_model_name(const std::string& name, const std::string& place);

// The files of an export folder, for a program with a `run` entry and perhaps a `push` one.
std::vector<TextFile> export_c(const Program& program, const ExportOptions& options);

// Of every file that export_c may give under this name.
std::vector<std::string> possible_source_names(const std::string& name);

// Whether `text` starts as each of those does.
bool has_banner(const std::string& text);

}  // namespace motesmith

#pragma once

#include <stop_token>

#include "compile/executable.h"
#include "data/windows.h"

namespace motesmith {

// Gives a program's input for a window, and for that many rows after it.
using SampleSource = std::function<Bytes(Window from, int more_rows)>;

// Gives the outputs of a program's `run` for many windows, by the quickest of three ways that have the same
// bits: overlapping windows as a stream, several windows across vector lanes, or one at a time. Thread-safe.
class BatchRunner {
 public:
  explicit BatchRunner(const Program& program);
  // Windows that lie `stride` rows apart may share their work. With a stride of 0, none do.
  BatchRunner(const Graph& graph, int stride);

  // Estimates the work of one more window among overlapping ones.
  int64_t cycles() const { return cycles_; }

  // Returns a table for each output, with a row for each window. Samples are asked for in order.
  std::vector<std::vector<float>> run(std::span<const Window> windows, const SampleSource& samples,
                                      const std::stop_token& cancel = {}) const;

 private:
  size_t streamed_count(std::span<const Window> windows) const;

  Executable whole_;
  std::optional<Executable> stream_;
  int stride_;
  int64_t cycles_;
};

}  // namespace motesmith

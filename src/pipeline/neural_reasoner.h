#pragma once

#include "pipeline/reasoning.h"

namespace motesmith {

// A network over the recent results, in place of the rules' outputs, as in Neuroplex (Xing et al., 2020).
// Each of its outputs is true for a moment when an event begins.
class NeuralReasoner {
 public:
  // `follow` is the rules' own graph, which gives the inputs, and is the teacher if the network is distilled.
  NeuralReasoner(const WindowProblem& problem, const Candidate& candidate, const Point& point, Graph follow);

  Graph untrained() const;
  // `measures` gets how it does on results that it has not learned from.
  Graph trained(const HeldOutStreams& streams, const float* signals, Measures& measures,
                const std::stop_token& cancel);
  double work() const { return work_; }

 private:
  // Rows of inputs, each with how many before it are of the same stream, and the rows at which events begin.
  struct Lessons {
    std::vector<float> inputs, targets;
    std::vector<int> ages;
  };

  Lessons recorded(const HeldOutStreams& streams, const float* signals) const;
  Lessons spliced(const Lessons& real) const;
  void mark(Lessons& lessons, int row, size_t output) const;
  void teach(Lessons& lessons) const;
  void fill_history(const Lessons& lessons, int row, float* history) const;
  Graph fit(const Lessons& lessons, const std::vector<int>& rows, const std::stop_token& cancel);
  void add_logits(const Graph& network, const Lessons& lessons, const std::vector<int>& rows,
                  std::vector<float>& logits) const;
  Graph in_stream(const Graph& network, const std::vector<float>& thresholds) const;

  const WindowProblem& problem_;
  Graph teacher_, network_;
  std::vector<std::string> outputs_;
  int history_, width_, pulse_ = 1;
  uint64_t seed_;
  double work_ = 0;
};

}  // namespace motesmith

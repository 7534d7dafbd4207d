#pragma once

#include "events/rule_tuning.h"

namespace motesmith {

// A network over the recent results, in place of the rules' outputs, as in Neuroplex (Xing et al., 2020).
// Each of its outputs is true for a moment when an event begins.
class NeuralReasoner {
 public:
  // `follow` is the rules' own graph, which gives the inputs, and is the teacher if the network is distilled.
  NeuralReasoner(const WindowProblem& problem, const Candidate& candidate, const Point& point, Graph follow);

  Graph untrained() const;
  // `measures` gets its scores on results that it has not learned from.
  Graph trained(const HeldOutStreams& streams, const float* signals, Measures& measures,
                const std::stop_token& cancel);
  double work() const { return work_; }

 private:
  // A row of inputs for each result. `ages` counts the earlier rows of the same stream, and `targets` marks
  // where events begin.
  struct Examples {
    std::vector<float> inputs, targets;
    std::vector<int> ages;
  };

  Examples recorded(const HeldOutStreams& streams, const float* signals) const;
  Examples spliced(const Examples& real) const;
  void mark(Examples& examples, int row, size_t output) const;
  void teach(Examples& examples) const;
  void fill_history(const Examples& examples, int row, float* history) const;
  Graph fit(const Examples& examples, const std::vector<int>& rows, const std::stop_token& cancel);
  void add_logits(const Graph& network, const Examples& examples, const std::vector<int>& rows,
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

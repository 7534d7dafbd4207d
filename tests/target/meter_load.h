#pragma once

#include <cmath>
#include <deque>

#include "base/random.h"
#include "base/toml_table.h"
#include "target/meters/analysis.h"

// A board as a meter sees it, with a known energy for each inference.
namespace motesmith {

struct MeterLoad {
  double idle_w = 0.003, busy_w = 0.033;
  double inference_s = 1.234e-3, gap_s = 4e-3;
  double tail_s = 5e-5;  // the time constant of its decoupling
  double noise_w = 0;    // of one sample
  double spread = 0;     // of the busy power from one inference to the next, as a share

  double microjoules() const { return 1e6 * (busy_w - idle_w) * inference_s; }
};

class LoadSimulator {
 public:
  struct Step {
    double watts = 0;     // the mean over the step
    bool marked = false;  // at its end
    bool rose = false, fell = false;
  };

  LoadSimulator(const MeterLoad& load, uint64_t seed) : load_(load), random_(seed) {}

  void run(int count) {
    phases_.push_back({load_.gap_s * random_.uniform(1, 1.1), 0});
    for (int i = 0; i < count; ++i) {
      phases_.push_back(
          {load_.inference_s, (load_.busy_w - load_.idle_w) * (1 + load_.spread * random_.normal())});
      phases_.push_back({load_.gap_s * random_.uniform(1, 1.1), 0});
    }
  }

  bool is_running() const { return !phases_.empty(); }

  // Solves the decoupling's first-order response exactly, so that no charge is made or lost.
  Step step(double step_s) {
    Step step;
    double joules = 0;
    for (double left_s = step_s; left_s > 0;) {
      const Phase phase = phases_.empty() ? Phase{left_s, 0} : phases_.front();
      const double span_s = std::min(left_s, phase.left_s), decay = std::exp(-span_s / load_.tail_s);
      joules += phase.extra_w * span_s + (extra_w_ - phase.extra_w) * load_.tail_s * (1 - decay);
      extra_w_ = phase.extra_w + (extra_w_ - phase.extra_w) * decay;
      if (marked_ != (phase.extra_w != 0)) (marked_ ? step.fell : step.rose) = true;
      marked_ = phase.extra_w != 0;
      left_s -= span_s;
      if (!phases_.empty() && (phases_.front().left_s -= span_s) <= 0) phases_.pop_front();
    }
    step.watts = load_.idle_w + joules / step_s + load_.noise_w * random_.normal();
    step.marked = marked_;
    return step;
  }

  PowerTrace record(int count, double step_s) {
    PowerTrace trace{.step_s = step_s};
    for (run(count); is_running();) {
      const Step next = step(step_s);
      trace.samples.push_back({static_cast<float>(next.watts), next.marked});
    }
    for (size_t i = 0; i < 10; ++i) trace.samples.push_back({static_cast<float>(step(step_s).watts)});
    return trace;
  }

 private:
  struct Phase {
    double left_s, extra_w;
  };

  MeterLoad load_;
  Random random_;
  std::deque<Phase> phases_;
  double extra_w_ = 0;
  bool marked_ = false;
};

inline MeterOpener meter_from(const std::string& settings, const fs::path& folder = {}) {
  const toml::table file = parse_toml("[meter]\n" + settings, "board.toml");
  return read_meter(TomlTable(file, "", {"meter"}), folder);
}

}  // namespace motesmith

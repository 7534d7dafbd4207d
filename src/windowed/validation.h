#pragma once

#include "windowed/heads/output_head.h"

namespace motesmith {

// A program's outputs on the windows that its folds held out.
struct Validation {
  Outcomes outcomes;
  std::vector<float> shifted;  // The outputs for changed copies of them, or none.
  std::vector<int> fold_sizes;
  int members = 1;  // So many programs were averaged. It is not saved.

  Bytes saved() const;
  static Validation loaded(const Bytes& bytes);
};

// Above this score, validation has too few errors to rank by, and also tries changed windows.
inline constexpr double kSaturatedScore = 0.97;

// Returns Trial::ranking_score, if the head has a soft score.
std::optional<double> ranking_score(const OutputHead& head, const Validation& validation,
                                    const std::string& metric);

}  // namespace motesmith

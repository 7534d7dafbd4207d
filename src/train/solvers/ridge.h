#pragma once

#include <span>
#include <vector>

namespace motesmith {

struct LinearFit {
  std::vector<double> weights;
  double bias = 0;
  double r2 = 0;  // R² is measured on held-out rows.
};

// Fits a ridge regression of each of the `outputs` interleaved targets on rows of `width` inputs. The penalty
// is chosen by cross-validation on stretches of rows, since neighbouring windows overlap.
std::vector<LinearFit> fit_ridge(std::span<const float> inputs, size_t width, std::span<const double> targets,
                                 size_t outputs);

}  // namespace motesmith

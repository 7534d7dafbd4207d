#pragma once

#include "models/model.h"

namespace motesmith {

// Rounds a trained fuzzy model to plain logic, drops each part that does nothing for the training rows, and
// writes a rule for each class, with how often those give the model's own answer.
std::string fuzzy_rules(const Graph& network, const LabelledRows& data, std::span<const int> rows,
                        const std::vector<std::string>& inputs, const std::vector<std::string>& labels);

}  // namespace motesmith

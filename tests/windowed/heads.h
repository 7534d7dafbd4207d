#pragma once

#include "windowed/heads/output_head.h"

namespace motesmith {

extern const HeadFactory kClassificationHead, kMultilabelHead, kAnomalyHead, kRegressionHead;

// A new head of one of the kinds that the windowed module has.
inline std::unique_ptr<OutputHead> head_of(const std::string& kind) {
  const std::map<std::string, HeadFactory> factories{{"classify", kClassificationHead},
                                                     {"multilabel", kMultilabelHead},
                                                     {"anomaly", kAnomalyHead},
                                                     {"regress", kRegressionHead}};
  return factories.at(kind)(task_kind(kind));
}

}  // namespace motesmith

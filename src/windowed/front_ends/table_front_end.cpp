
#include "windowed/front_ends/front_end.h"

namespace motesmith {
namespace {

// Each row is an example, and its readings are the features. Nothing is known about which changes would keep
// its label, so it is not augmented.
class TableFrontEnd : public FrontEnd {
 public:
  TableFrontEnd(const Task& task, const Dataset& data, Arithmetic numbers)
      : FrontEnd({}, task, data, {task.input_scale.begin(), task.input_scale.end()}, numbers) {}

  void add_starts(Starts& starts) const override {
    starts.add("ridge", "raw", 0, "none");
    starts.add("mlp", "raw", 0, "none", {{"units", 16}});
    starts.add("mlp", "raw", 0, "none", {{"hidden_layers", 0}, {"dropout", 0.0}});
    starts.add("boosted", "raw", 0, "none", {{"trees", 96}, {"leaves", 8}, {"feature_share", 0.4}});
    starts.add("mlp", "raw", 0, "none", {{"hidden_layers", 2}, {"dropout", 0.0}});
    starts.add("mlp", "raw", 0, "none", {{"hidden_layers", 2}, {"units", 128}, {"dropout", 0.1}});
  }

  std::vector<Setting> augmentation_settings(bool /*is_searched*/) const override { return {}; }
  void set_augmentation(bool /*is_strong*/, TrainingConfig& /*training*/) const override {}
};

}  // namespace

extern const FrontEndFactory kTableFrontEnd = make_front_end<TableFrontEnd>;

}  // namespace motesmith

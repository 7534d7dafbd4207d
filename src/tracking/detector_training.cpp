#include "tracking/detector_training.h"

#include "train/freeze.h"
#include "train/quantize/quantization.h"

namespace motesmith {
namespace {

constexpr int kDetectorBatch = 8, kEpochViews = 128;

ViewOptions view_options(const Point& point, const std::vector<int>& shape, const std::vector<Clip>& clips) {
  ViewOptions options{
      shape, is_on(point, "model.background") ? integer_at(point, "model.background_frames") : 0,
      real_at(point, "training.zoom"), integer_at(point, "training.pasted"), is_on(point, "model.heatmap")};
  options.crop = crop_for(clips, options);
  return options;
}

}  // namespace

DetectorTraining::DetectorTraining(const Point& point, const std::vector<int>& shape,
                                   const std::vector<Clip>& clips, uint64_t seed)
    : views_(view_options(point, shape, clips)),
      network_(detector_network(point, views_.crop, derive_seed(seed, 0))),
      options_{std::max(integer_at(point, "training.steps") * kDetectorBatch / kEpochViews, 1),
               real_at(point, "training.learning_rate"),
               Schedule::trapezoid,
               {.batch_size = kDetectorBatch,
                .loss = detector_loss,
                .weight_decay = 0.02F,
                .seed = derive_seed(seed, 1),
                .allows_bfloat16 = true}} {}

double DetectorTraining::epoch_work() const { return training_work(network_) * kEpochViews; }

Graph DetectorTraining::untrained() const {
  const int width = network_.inputs[0]->type.count();
  TrainingOptions options = options_;
  options.draw = [&](Random& random, float* input, float* /*target*/) {
    std::generate_n(input, width, [&] { return random.uniform(-2, 2); });
  };
  const DrawnRows sample(options, width, detector_target_floats(network_), 2);
  return quantized(frozen(network_, sample.data, sample.rows), sample.data, sample.rows, options,
                   FineTuning::never)
      .network;
}

Trained DetectorTraining::trained(const std::vector<Clip>& clips, const FitRequest& request,
                                  const std::function<bool(const Graph&)>& passes_rung) const {
  const TrainingViews views(clips, views_);
  TrainingOptions options = options_;
  options.draw = [&](Random& random, float* input, float* target) {
    fill_detector_target(network_, views.draw(random, input), target);
  };
  if (std::optional<Checkpoint> parent = load_checkpoint(request.parent))
    options.parent = {std::make_shared<Checkpoint>(*std::move(parent)), request.resumes};
  // A refit would otherwise draw the views that it has already learned from.
  if (request.resumes) options.learner.seed = derive_seed(options.learner.seed, 2);
  const DrawnRows sample(options, network_.inputs[0]->type.count(), detector_target_floats(network_),
                         kEpochViews);
  const auto in_int8 = [&](const Graph& network) {
    return quantized(network, sample.data, sample.rows, options, FineTuning::never).network;
  };
  TrainingHooks hooks{.cancel = request.cancel, .seconds = request.seconds};
  if (passes_rung) hooks.passes_rung = [&](const Graph& so_far) { return passes_rung(in_int8(so_far)); };
  Trained result = train(network_, sample.data, sample.rows, options, hooks);
  if (!result.is_given_up) result.network = in_int8(result.network);
  return result;
}

}  // namespace motesmith

#include "tracking/detector_training.h"

#include "graph/kernels.h"
#include "models/detector.h"
#include "problem/pixels.h"
#include "train/freeze.h"
#include "train/quantize/quantization.h"

namespace motesmith {
namespace {

constexpr int kDetectorBatch = 8, kEpochFrames = 128;
// As in CenterTrack, the heatmap of the frame before has the faults of a tracker, so that the network does
// not simply copy it.
constexpr double kLostShare = 0.4, kSpuriousShare = 0.1, kPlaceError = 0.05;
// This share of the examples start a sequence, and have no frame before.
constexpr double kFirstFrameShare = 0.05;
constexpr double kMostFrameShift = 0.15;

// One random augmentation, applied alike to both frames of a pair.
class View {
 public:
  View(const std::vector<int>& shape, Random& random)
      : rows_(shape[0]),
        columns_(shape[1]),
        depth_(shape[2]),
        flips_(random.below(2) == 0),
        right_(static_cast<int>(columns_ * random.uniform(-kMostFrameShift, kMostFrameShift))),
        down_(static_cast<int>(rows_ * random.uniform(-kMostFrameShift, kMostFrameShift))),
        gain_(random.uniform(0.75, 1.25)),
        level_(random.uniform(-25, 25)) {}

  std::vector<uint8_t> of(const Bytes& frame) const {
    std::array<uint8_t, 256> tones{};
    for (int tone = 0; tone < 256; ++tone)
      tones[tone] = static_cast<uint8_t>(std::clamp(128 + (tone - 128) * gain_ + level_, 0.0, 255.0));
    std::vector<uint8_t> seen(frame.size(), 128);
    for (int y = std::max(down_, 0); y < rows_ + std::min(down_, 0); ++y) {
      for (int x = std::max(right_, 0); x < columns_ + std::min(right_, 0); ++x) {
        const int source = (y - down_) * columns_ + (flips_ ? columns_ - 1 - (x - right_) : x - right_);
        for (int c = 0; c < depth_; ++c)
          seen[(y * columns_ + x) * depth_ + c] = tones[static_cast<size_t>(frame[source * depth_ + c])];
      }
    }
    return seen;
  }

  // The true boxes whose centres stay in the picture.
  std::vector<Box> of(const Sequence& sequence, int frame) const {
    std::vector<Box> seen;
    for (const Box& box : sequence.truth[frame]) {
      const double left = box.left / sequence.across, width = box.width / sequence.across;
      const Box moved{box.id, (flips_ ? columns_ - left - width : left) + right_,
                      box.top / sequence.down + down_, width, box.height / sequence.down};
      const double x = moved.left + moved.width / 2, y = moved.top + moved.height / 2;
      if (x >= 0 && x < columns_ && y >= 0 && y < rows_) seen.push_back(moved);
    }
    return seen;
  }

 private:
  int rows_, columns_, depth_;
  bool flips_;
  int right_, down_;
  double gain_, level_;
};

std::vector<float> faulty_reports(const std::vector<Box>& boxes, Random& random) {
  std::vector<float> reports;
  const auto add = [&](const Box& box, double error) {
    const double left = box.left + error * box.width * random.normal(),
                 top = box.top + error * box.height * random.normal();
    for (const double value : {1.0, left, top, box.width, box.height, 1.0})
      reports.push_back(static_cast<float>(value));
  };
  for (const Box& box : boxes) {
    if (random.uniform() >= kLostShare) add(box, kPlaceError);
    if (random.uniform() < kSpuriousShare) add(box, 10 * kPlaceError);
  }
  return reports;
}

void draw_pair(const Clip& clip, int frame, const std::vector<int>& shape, const Graph& network,
               Random& random, float* input, float* target) {
  const Sequence& sequence = *clip.sequence;
  const View view(shape, random);
  // Pairing a frame with its neighbours on either side, or the one before those, gives more kinds of motion.
  const int other = std::clamp(frame + std::array{-1, -1, -2, 1}[random.below(4)], clip.first, clip.end - 1);
  const bool is_first = random.uniform() < kFirstFrameShare;
  const std::vector<uint8_t> now = view.of(sequence.frames[frame]),
                             before = is_first ? std::vector<uint8_t>(now.size())
                                               : view.of(sequence.frames[other]);
  const std::vector<Box> earlier = is_first ? std::vector<Box>() : view.of(sequence, other);
  const std::vector<float> reports = faulty_reports(earlier, random);
  std::vector<uint8_t> stacked(network.inputs[0]->type.count());
  ms_stack_frames(now.data(), before.data(), shape[0], shape[1], shape[2], reports.data(),
                  static_cast<int>(reports.size()) / MS_REPORT, 0, stacked.data());
  // This must equal what pixel_values does on the device.
  std::ranges::transform(stacked, input,
                         [](uint8_t byte) { return static_cast<float>(byte - 128) * kPixelScale; });

  std::vector<DetectorTarget> objects;
  for (const Box& box : view.of(sequence, frame)) {
    DetectorTarget& object = objects.emplace_back(DetectorTarget{box});
    if (const auto was = std::ranges::find(earlier, box.id, &Box::id); was != earlier.end())
      object.back = {was->left + was->width / 2 - box.left - box.width / 2,
                     was->top + was->height / 2 - box.top - box.height / 2};
  }
  fill_detector_target(network, objects, target);
}

}  // namespace

DetectorTraining::DetectorTraining(const Point& point, const std::vector<int>& shape,
                                   const std::vector<Clip>& clips, uint64_t seed)
    : network_(detector_network(point, {shape[0], shape[1], 2 * shape[2] + 1}, derive_seed(seed, 0))),
      options_{std::max(integer_at(point, "training.steps") * kDetectorBatch / kEpochFrames, 1),
               real_at(point, "training.learning_rate"),
               Schedule::trapezoid,
               {.batch_size = kDetectorBatch,
                .loss = detector_loss,
                .weight_decay = 0.02F,
                .seed = derive_seed(seed, 1),
                .allows_bfloat16 = true}} {
  for (const Clip& clip : clips) {
    for (int frame = clip.first; frame < clip.end; ++frame) frames_.emplace_back(&clip, frame);
  }
  options_.draw = [this, shape](Random& random, float* input, float* target) {
    const auto [clip, frame] = frames_[random.below(frames_.size())];
    draw_pair(*clip, frame, shape, network_, random, input, target);
  };
}

double DetectorTraining::epoch_work() const { return training_work(network_) * kEpochFrames; }

Graph DetectorTraining::untrained() const {
  const DrawnRows sample(options_, network_.inputs[0]->type.count(), detector_target_floats(network_), 2);
  return quantized(frozen(network_, sample.data, sample.rows), sample.data, sample.rows, options_,
                   FineTuning::never)
      .network;
}

Trained DetectorTraining::trained(const std::function<bool(const Graph&)>& passes_rung,
                                  const std::stop_token& cancel) const {
  const DrawnRows sample(options_, network_.inputs[0]->type.count(), detector_target_floats(network_),
                         kEpochFrames);
  const auto in_int8 = [&](const Graph& network) {
    return quantized(network, sample.data, sample.rows, options_, FineTuning::never).network;
  };
  TrainingHooks hooks{.cancel = cancel};
  if (passes_rung) hooks.passes_rung = [&](const Graph& so_far) { return passes_rung(in_int8(so_far)); };
  Trained result = train(network_, sample.data, sample.rows, options_, hooks);
  if (!result.is_given_up) result.network = in_int8(result.network);
  return result;
}

}  // namespace motesmith

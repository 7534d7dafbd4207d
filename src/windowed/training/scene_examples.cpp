#include "windowed/training/scene_examples.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "data/alarms/detection.h"
#include "simd/layout.h"
#include "simd/vectors.h"
#include "windowed/training/feature_cache.h"

namespace motesmith {
namespace {

constexpr double kEventShare = 0.22;
// This share of the other examples repeats a false alarm, in another voice, while there are any to repeat.
constexpr double kReplayShare = 0.25;
constexpr float kFalseAlarmLoss = 0.1F;
constexpr size_t kReplays = 8, kMostKeptAlarms = 4096;

// Mixes the powers of bands as mix_samples mixes samples. It also changes the voice and the microphone.
class BandMixer {
 public:
  BandMixer(const WindowProblem& problem, BandStage stage, const ClipPool& pool,
            const std::stop_token& cancel)
      : stage_(std::move(stage)),
        rate_hz_(problem.data.rate_hz),
        count_(stage_.frames() * stage_.width()),
        layer_(count_ + kVectorSlack),
        total_(layer_.size()),
        echo_(stage_.width()) {
    std::set<int> distinct;
    for (const std::vector<SoundClip>* clips : {&pool.events, &pool.others, &pool.noises}) {
      for (const SoundClip& clip : *clips) distinct.insert(clip.rows.recording);
    }
    const std::vector<int> recordings(distinct.begin(), distinct.end());
    const std::vector<Table> tables = problem.features->recording_bands(stage_, recordings, cancel);
    powers_.resize(recordings.back() + 1);
    for (size_t i = 0; i < tables.size(); ++i) {
      std::vector<float>& powers = powers_[recordings[i]] = *tables[i];
      const auto count = static_cast<int>(powers.size());
      powers.resize(count + kVectorSlack);
      simd::exp(powers.data(), count, powers.data());
      for (float& power : powers) power = std::max(power - kAudioFloor, 0.0F);
    }
  }

  const BandStage& stage() const { return stage_; }

  // The result is valid until the next call.
  std::span<const float> logs_of(const Scene& scene, const Augmentation& amounts, Random& random) {
    std::ranges::fill(total_, 0.0F);
    gather(scene.voice);
    if (scene.echo > 0) reverberate(scene);
    add_layer(scene.voice, amounts, random);
    gather(scene.noise);
    add_layer(scene.noise, amounts, random);
    simd::log(total_.data(), count_, kAudioFloor, total_.data());
    return std::span(total_).first(count_);
  }

 private:
  void gather(const std::vector<Piece>& pieces) {
    std::ranges::fill(layer_, 0.0F);
    const int width = stage_.width();
    const double step_s = stage_.step_rows() / rate_hz_, half_s = stage_.frame_rows() / rate_hz_ / 2;
    for (const Piece& piece : pieces) {
      const std::vector<float>& powers = powers_[piece.clip->rows.recording];
      const auto last = static_cast<int64_t>((powers.size() - kVectorSlack) / width) - 1;
      const double start_s = piece.clip->rows.first_row / rate_hz_;
      const int end =
          std::min(static_cast<int>(std::ceil((piece.end_s() - half_s) / step_s)), stage_.frames());
      for (int frame = std::max(static_cast<int>(std::ceil((piece.at_s - half_s) / step_s)), 0); frame < end;
           ++frame) {
        const double source_s = start_s + piece.source_s(frame * step_s + half_s);
        const int64_t nearest = std::clamp<int64_t>(std::lround((source_s - half_s) / step_s), 0, last);
        simd::add_rows(&powers[nearest * width], 1, width, piece.gain * piece.gain,
                       &layer_[size_t{1} * frame * width]);
      }
    }
  }

  void reverberate(const Scene& scene) {
    const auto keep =
        static_cast<float>(std::pow(1e-6, stage_.step_rows() / rate_hz_ / scene.reverberation_s));
    const auto direct = static_cast<float>(1 / (1 + scene.echo));
    const float feed = (1 - direct) * (1 - keep);
    std::ranges::fill(echo_, 0.0F);
    for (float* power = layer_.data(); power != layer_.data() + count_;) {
      for (float& echo : echo_) {
        const float dry = *power;
        *power++ = direct * dry + echo;
        echo = keep * echo + feed * dry;
      }
    }
  }

  void add_layer(const std::vector<Piece>& pieces, const Augmentation& amounts, Random& random) {
    if (pieces.empty()) return;
    // The pitch follows the speed only in part, so that the two vary apart.
    const double factor = std::sqrt(pieces[0].speed) * (1 + random.uniform(-amounts.warp, amounts.warp));
    const std::vector<BandSource> sources = warped_bands(stage_.edges(), factor);
    std::vector<float> gains = band_gains(0, amounts.colouring, static_cast<int>(sources.size()), random);
    for (float& gain : gains) gain = std::exp(gain);
    for (size_t first = 0; std::cmp_less(first, count_); first += sources.size()) {
      const float* from = &layer_[first];
      for (size_t band = 0; band < sources.size(); ++band) {
        const auto [below, share] = sources[band];
        total_[first + band] += gains[band] * (from[below] + share * (from[below + 1] - from[below]));
      }
    }
  }

  BandStage stage_;
  double rate_hz_;
  int count_;
  std::vector<std::vector<float>> powers_;  // by recording
  std::vector<float> layer_, total_, echo_;
};

class SceneExamples {
 public:
  SceneExamples(const WindowProblem& problem, const Candidate& candidate, BandStage stage, ClipPool pool,
                const std::stop_token& cancel)
      : planner_(std::move(pool), problem.data.mixing->shape, SceneUse::training),
        mixer_(problem, std::move(stage), planner_.pool(), cancel),
        features_(compile(mixer_.stage().rest(), Placing::first_fit)),
        amounts_(candidate.training.augmentation),
        window_s_(candidate.window.length / problem.data.rate_hz),
        smoothing_(candidate.training.label_smoothing),
        background_(problem.data.quiet_label) {}

  void draw(Random& random, float* input, float* target) {
    const Scene& scene = drawn_.emplace_back(next_scene(random));
    features_.call(kRunEntry, mixer_.stage().input_of(mixer_.logs_of(scene, amounts_, random)).data());
    std::ranges::copy(features_.floats(), input);
    target[background_] = scene.event_start_s ? smoothing_ / 2 : 1 - smoothing_ / 2;
    target[1 - background_] = 1 - target[background_];
  }

  // A part of the event is often too like the whole to learn from, and repeating those costs recall.
  void review(std::span<const float> losses) {
    for (size_t i = 0; i < losses.size(); ++i) {
      if (losses[i] > kFalseAlarmLoss + 2 * smoothing_ && !planner_.has_part_of_event(drawn_[i]) &&
          alarms_.size() < kMostKeptAlarms)
        alarms_.insert(alarms_.end(), kReplays, drawn_[i]);
    }
    drawn_.clear();
  }

 private:
  Scene next_scene(Random& random) {
    if (random.uniform() < kEventShare)
      return planner_.plan(window_s_, window_s_ - random.uniform(0, latest_answer_s(window_s_)), random);
    if (alarms_.empty() || random.uniform() >= kReplayShare) return planner_.plan(window_s_, {}, random);
    std::swap(alarms_[random.below(alarms_.size())], alarms_.back());
    Scene scene = std::move(alarms_.back());
    alarms_.pop_back();
    // A stream shows it at every offset.
    const double shift_s = random.uniform(-0.1, 0.1);
    for (Piece& piece : scene.voice) piece.at_s += shift_s;
    return scene;
  }

  ScenePlanner planner_;
  BandMixer mixer_;
  Interpreter features_;
  Augmentation amounts_;
  double window_s_;
  float smoothing_;
  int background_;
  std::vector<Scene> drawn_, alarms_;
};

}  // namespace

void train_on_scenes(const WindowProblem& problem, const Candidate& candidate, bool uses_validation_clips,
                     TrainingOptions& options, const std::stop_token& cancel) {
  const Mixing* mixing = problem.data.mixing.get();
  std::optional<BandStage> stage = mixing ? BandStage::of(candidate.features) : std::nullopt;
  if (!stage) return;
  ClipPool pool = mixing->training;
  if (uses_validation_clips) pool += mixing->validation;
  const auto examples =
      std::make_shared<SceneExamples>(problem, candidate, *std::move(stage), std::move(pool), cancel);
  options.draw = std::bind_front(&SceneExamples::draw, examples);
  options.review = std::bind_front(&SceneExamples::review, examples);
}

}  // namespace motesmith

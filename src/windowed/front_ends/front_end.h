#pragma once

#include <map>
#include <memory>

#include "data/dataset.h"
#include "task/task.h"
#include "windowed/front_ends/feature_library.h"
#include "windowed/starts.h"
#include "windowed/training/training_config.h"

namespace motesmith {

struct FrontEndTraits {
  bool is_expensive = false;    // its models take far longer to train, and gain from every further epoch
  bool is_bounded = false;      // the type of its readings bounds them, so none is out of range
  bool streams = true;          // firmware can push its samples one at a time
  int samples_per_feature = 1;  // roughly, to plan the memory of augmented copies
  const char* default_input = "raw";  // of "model.input"
  bool must_slide = false;            // its windows overlap too much for a device to compute each afresh
};

// One medium's way from a window of samples to a model's input. This class gives the readings as they are,
// and each medium adds its own forms.
class FrontEnd {
 public:
  FrontEnd(const FrontEnd&) = delete;
  FrontEnd& operator=(const FrontEnd&) = delete;
  virtual ~FrontEnd() = default;

  // "model.input", and the settings of each of its forms.
  virtual std::vector<Setting> settings(int shortest_window) const;
  // Narrows the searched values to those with which a stream keeps no whole window of samples.
  virtual void keep_sliding_forms(std::span<const WindowShape> /*shapes*/,
                                  std::vector<Setting>& /*all*/) const {}
  virtual void add_starts(Starts& starts) const = 0;

  // The program's input.
  virtual Value window(int rows) const;
  // From that to the model's input. It has no trained parameters.
  virtual Graph build(const Point& point, int window_rows) const;
  // Nearly the same values, from readings as floats, by steps that have gradients.
  virtual Graph build_differentiable(const Point& point, int window_rows) const;
  // Those steps, from the program's input.
  Graph build_with_gradients(const Point& point, int window_rows) const {
    return chain(FrontEnd::build(point, window_rows), build_differentiable(point, window_rows));
  }
  // False if `build` already gives values at about the scale of standardised ones.
  virtual bool needs_scaling(const Point& /*point*/) const { return true; }

  // "training.augment" and the like. They are searched only if the truth survives such changes.
  virtual std::vector<Setting> augmentation_settings(bool is_searched) const;
  virtual void set_augmentation(bool is_strong, TrainingConfig& training) const = 0;
  // Changes that a device will meet, and that should not change its answer. They tell programs apart that are
  // all right on the recordings.
  virtual std::optional<Augmentation> field_shifts(int /*window_rows*/) const { return std::nullopt; }

  const FrontEndTraits traits;
  const Channels channels;
  const Arithmetic arithmetic;

 protected:
  // `count_scales` has one value for all channels or one for each, and none if the program takes floats.
  FrontEnd(const FrontEndTraits& own, const Task& task, const Dataset& data, std::vector<float> count_scales,
           Arithmetic numbers);
};

// Shorter windows have no spectrogram, and no frame of one is longer than the second.
inline constexpr int kFewestSpectrogramRows = 32, kLongestFrame = 4096;

// A variance 80 dB below full scale, which is about a quiet room through a small microphone.
inline constexpr float kAudioFloor = 1e-8F;
inline constexpr float kAudioCount = 1.0F / 32768;
// The name of the node that computes a sound's bands.
inline constexpr const char* kLogMelName = "log_mel";

// Windows this long usually hold vibration or sound, and are searched for the features of machines.
inline constexpr int kFewestMachineRows = 256;

// Returns log bands as floats. Fixed-point ones stay unscaled, so that the network's own scaling can read
// their counts directly.
Value bands_as_floats(const Value& bands);

// Returns the setting of a further kind of augmentation, which 0 turns off.
Setting augmentation_amount(const char* name, double most_searched, bool is_searched);

// Throws an InputError if the task gives a scale to a medium whose readings have their own.
void refuse_input_scale(const Task& task);

using FrontEndFactory = std::unique_ptr<FrontEnd> (*)(const Task& task, const Dataset& data,
                                                      Arithmetic arithmetic);

template <class Implementation>
std::unique_ptr<FrontEnd> make_front_end(const Task& task, const Dataset& data, Arithmetic arithmetic) {
  return std::make_unique<Implementation>(task, data, arithmetic);
}

// Every front end, by the medium that it reads.
const std::map<Medium, FrontEndFactory>& front_ends();

// The forms of input that have a row for each frame and a column for each band.
inline Choices spectral_inputs() { return words({"spectrogram", "log_mel", "mfcc"}); }

}  // namespace motesmith

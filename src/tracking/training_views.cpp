#include "tracking/training_views.h"

#include "base/statistics.h"
#include "graph/kernels.h"
#include "problem/pixels.h"

namespace motesmith {
namespace {

using Pixels = std::vector<uint8_t>;

// As in CenterTrack, the heatmap of the frame before has the faults of a tracker, so that the network does
// not simply copy it.
constexpr double kLostShare = 0.4, kSpuriousShare = 0.1, kPlaceError = 0.05;
// This share of the examples start a sequence, and have no frame before.
constexpr double kFirstFrameShare = 0.02;
// This share have a background that began at most so many frames ago, and so still has ghosts in it.
constexpr double kYoungBackgroundShare = 0.2;
constexpr int kYoungBackgroundFrames = 40;
// The other crops are taken from anywhere.
constexpr double kShareAroundObjects = 0.7;
constexpr double kResizedShare = 0.6, kMostScale = 4;
constexpr double kSpeckShare = 0.25;
// A true box may lie anywhere, but a pasted one's place must fit an int.
constexpr double kFarthestPaste = 1e4;
constexpr int kLeastCrop = 64;
constexpr double kCropHeights = 2.5, kMostStretch = 1.15;
// A pixel starts to belong to a pasted object at this much foreground, and wholly does at twice that.
constexpr int kCutoutContrast = 12;
constexpr double kLeastCutoutFill = 0.35, kMostSurroundFill = 0.1, kMostPastedOverlap = 0.4;

// A view's pixel is (the source's - origin) * scale, along one axis. A negative scale flips it.
struct ViewAxis {
  double origin, scale;

  double of(double place) const { return (place - origin) * scale; }
};

struct Placement {
  ViewAxis across, down;

  Box of(Box box) const {
    box.left = std::min(across.of(box.left), across.of(box.left + box.width));
    box.top = down.of(box.top);
    box.width *= std::abs(across.scale);
    box.height *= down.scale;
    return box;
  }
};

// Two neighbours in the source, with the second's weight out of 256. The weight is -1 outside the source.
struct BilinearTap {
  int first, second, weight;
};

std::vector<BilinearTap> bilinear_taps(ViewAxis axis, int source_length, int length) {
  std::vector<BilinearTap> taps(length);
  for (int i = 0; i < length; ++i) {
    const double place = axis.origin + (i + 0.5) / axis.scale,
                 within = std::clamp(place - 0.5, 0.0, source_length - 1.0);
    const auto first = static_cast<int>(within);
    taps[i] = {first, std::min(first + 1, source_length - 1),
               place < 0 || place > source_length ? -1 : static_cast<int>(256 * (within - first))};
  }
  return taps;
}

// `shape` has the source's rows and columns, and `size` the result's.
Pixels resampled(const Bytes& image, const Shape& shape, const Placement& placement, const Shape& size,
                 uint8_t outside) {
  const int depth = static_cast<int>(image.size()) / (shape[0] * shape[1]);
  const std::vector<BilinearTap> columns = bilinear_taps(placement.across, shape[1], size[1]);
  Pixels result(static_cast<size_t>(size[0]) * size[1] * depth, outside);
  uint8_t* out = result.data();
  for (const BilinearTap& row : bilinear_taps(placement.down, shape[0], size[0])) {
    for (const BilinearTap& column : columns) {
      for (int c = 0; c < depth && row.weight >= 0 && column.weight >= 0; ++c) {
        const auto along = [&](int y) {
          const auto at = [&](int x) { return static_cast<int>(image[(y * shape[1] + x) * depth + c]); };
          return at(column.first) * (256 - column.weight) + at(column.second) * column.weight;
        };
        out[c] = static_cast<uint8_t>(
            (along(row.first) * (256 - row.weight) + along(row.second) * row.weight + 32768) >> 16);
      }
      out += depth;
    }
  }
  return result;
}

double drawn_factor(Random& random, double most) { return std::pow(most, random.uniform(-1, 1)); }

void relight(Pixels& pixels, double centre, double gain, double level) {
  std::array<uint8_t, 256> tones{};
  for (int tone = 0; tone < 256; ++tone)
    tones[tone] = static_cast<uint8_t>(std::clamp(centre + (tone - centre) * gain + level + 0.5, 0.0, 255.0));
  for (uint8_t& pixel : pixels) pixel = tones[pixel];
}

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

}  // namespace

struct TrainingViews::View {
  Pixels now, before, foreground;
  std::vector<DetectorTarget> objects;
  std::vector<Box> earlier;
};

Box usual_box(const std::vector<Clip>& clips) {
  std::vector<double> widths, heights;
  for (const Clip& clip : clips) {
    for (const std::vector<Box>& frame : clip.truth()) {
      for (const Box& box : frame) {
        widths.push_back(clip.sequence->footage.in_input(box).width);
        heights.push_back(clip.sequence->footage.in_input(box).height);
      }
    }
  }
  return {.width = median(widths, Middle::upper), .height = median(heights, Middle::upper)};
}

Shape crop_for(const std::vector<Clip>& clips, const ViewOptions& options) {
  const Box usual = usual_box(clips);
  const double side = std::max<double>(kLeastCrop, kCropHeights * std::max(usual.width, usual.height));
  const auto within = [&](int length) {
    return (static_cast<int>(std::min<double>(side, length)) + kCellPixels - 1) / kCellPixels * kCellPixels;
  };
  return {within(options.shape[0]), within(options.shape[1]),
          2 * options.shape[2] + (options.background_frames > 0 ? 2 : 1)};
}

TrainingViews::TrainingViews(const std::vector<Clip>& clips, ViewOptions options)
    : options_(std::move(options)) {
  const Box usual = usual_box(clips);
  speck_area_ = kSpeckShare * usual.width * usual.height;
  for (const Clip& clip : clips) add_frames(clip);
  for (size_t frame = 0; frame < frames_.size(); ++frame) add_cutouts(frame);
}

// A long clip has less to teach in each frame than a short one, so its frames are drawn less often.
void TrainingViews::add_frames(const Clip& clip) {
  const int pixels = options_.shape[0] * options_.shape[1], depth = options_.shape[2];
  const int memory = options_.background_frames > 0 ? options_.background_frames : UINT8_MAX;
  std::array<Pixels, 2> states;
  for (int index = clip.first; index < clip.end; ++index) {
    Frame& frame = frames_.emplace_back(Frame{clip, index});
    weights_.push_back((weights_.empty() ? 0 : weights_.back()) + 1 / std::sqrt(clip.length()));
    const Pixels seen = from_bytes<uint8_t>(clip.sequence->footage.frames[index]);
    for (size_t age = 0; age < states.size(); ++age) {
      if (index == clip.first || (age == 1 && index % kYoungBackgroundFrames == 0))
        states[age].assign(MS_BACKGROUND_HEADER + pixels * (depth + 1), 0);
      Pixels foreground(pixels);
      ms_background(states[age].data(), seen.data(), pixels, depth, memory);
      ms_foreground(states[age].data(), seen.data(), pixels, depth, foreground.data());
      frame.foregrounds[age] = to_bytes(foreground);
    }
  }
}

// An object can be cut out if it stands alone, and is foreground where the ground beside it is not.
void TrainingViews::add_cutouts(size_t frame) {
  const Sequence& sequence = frames_[frame].sequence();
  const std::vector<Box>& boxes = sequence.truth[frames_[frame].index];
  const Bytes& foreground = frames_[frame].foregrounds[0];
  const int rows = options_.shape[0], columns = options_.shape[1];
  for (const Box& stored : boxes) {
    const Box box = sequence.footage.in_input(stored);
    const auto touches = [&](const Box& other) { return overlap_of(stored, other) > 0; };
    if (box.width < 2 || box.height < 2 || box.left < box.width || box.left + 2 * box.width > columns ||
        box.top < 0 || box.top + box.height > rows || std::ranges::count_if(boxes, touches) > 1)
      continue;
    const auto fill = [&](double left) {
      int count = 0;
      for (auto y = static_cast<int>(box.top); y < static_cast<int>(box.top + box.height); ++y) {
        for (auto x = static_cast<int>(left); x < static_cast<int>(left + box.width); ++x)
          count += static_cast<int>(foreground[y * columns + x]) > 2 * kCutoutContrast;
      }
      return count / (box.width * box.height);
    };
    if (fill(box.left) > kLeastCutoutFill &&
        fill(box.left - box.width) + fill(box.left + box.width) < 2 * kMostSurroundFill)
      cutouts_.push_back({frame, box});
  }
}

const TrainingViews::Frame& TrainingViews::drawn_frame(Random& random) const {
  return frames_[std::ranges::lower_bound(weights_, random.uniform() * weights_.back()) - weights_.begin()];
}

// An object often takes the height of another, from any clip. The network could otherwise learn that a scene,
// or a part of one, has only small objects.
double TrainingViews::drawn_scale(double height, Random& random) const {
  const double zoom = drawn_factor(random, options_.zoom);
  const Frame& frame = drawn_frame(random);
  const std::vector<Box>& others = frame.sequence().truth[frame.index];
  if (others.empty() || !(height > 0) || random.uniform() > kResizedShare) return zoom;
  const double wanted = frame.sequence().footage.in_input(others[random.below(others.size())]).height;
  return std::clamp(zoom * wanted / height, 1 / kMostScale, kMostScale);
}

// Half of the objects are put beside another, since people who pass each other are the hardest to tell apart.
void TrainingViews::paste(const Cutout& cutout, double scale, Random& random, View& view) const {
  const bool flips = random.below(2) == 0;
  const Placement placement{{cutout.box.left + (flips ? cutout.box.width : 0), flips ? -scale : scale},
                            {cutout.box.top, scale}};
  Box box = placement.of(cutout.box);
  double x = random.uniform(0, options_.crop[1]), y = random.uniform(0, options_.crop[0]);
  if (!view.objects.empty() && random.below(2) == 0) {
    const Box& other = view.objects[random.below(view.objects.size())].box;
    x = other.left + other.width * (0.5 + random.normal());
    y = other.top + other.height * (0.5 + 0.3 * random.normal());
  }
  box.left = std::round(std::clamp(x, -kFarthestPaste, kFarthestPaste) - box.width / 2);
  box.top = std::round(std::clamp(y, -kFarthestPaste, kFarthestPaste) - box.height / 2);
  const auto hides = [&](const DetectorTarget& other) {
    return overlap_of(box, other.box) *
               std::max(box.height * box.width / (other.box.height * other.box.width), 1.0) >
           kMostPastedOverlap;
  };
  if (std::ranges::any_of(view.objects, hides)) return;

  const Frame& source = frames_[cutout.frame];
  const Shape size{static_cast<int>(std::ceil(box.height)), static_cast<int>(std::ceil(box.width))};
  Pixels patch =
      resampled(source.sequence().footage.frames[source.index], options_.shape, placement, size, 0);
  const Pixels mask = resampled(source.foregrounds[0], options_.shape, placement, size, 0);
  const double gain = drawn_factor(random, 1.4);
  relight(patch, 0, gain, random.uniform(0, 30));
  const int depth = options_.shape[2];
  const auto blend = [&](const Box& place, Pixels& image, Pixels* foreground) {
    for (int at = 0; at < size[0] * size[1]; ++at) {
      const int row = static_cast<int>(place.top) + at / size[1],
                column = static_cast<int>(place.left) + at % size[1];
      const int opacity = std::clamp(mask[at] - kCutoutContrast, 0, kCutoutContrast),
                pixel = row * options_.crop[1] + column;
      if (opacity == 0 || row < 0 || row >= options_.crop[0] || column < 0 || column >= options_.crop[1])
        continue;
      for (int c = 0; c < depth; ++c) {
        uint8_t& level = image[pixel * depth + c];
        const int change = (patch[at * depth + c] - level) * opacity / kCutoutContrast;
        level = static_cast<uint8_t>(level + change);
        if (foreground)
          (*foreground)[pixel] = static_cast<uint8_t>(std::max<int>((*foreground)[pixel], std::abs(change)));
      }
    }
  };
  const double right = std::round(0.2 * box.width * random.normal()),
               down = std::round(0.03 * box.height * random.normal());
  const Box was{0, box.left + right, box.top + down, box.width, box.height};
  blend(box, view.now, &view.foreground);
  blend(was, view.before, nullptr);
  view.objects.push_back({box, std::array{right, down}});
  view.earlier.push_back(was);
}

std::vector<DetectorTarget> TrainingViews::draw(Random& random, float* input) const {
  const Frame& frame = drawn_frame(random);
  const Sequence& sequence = frame.sequence();
  const Footage& footage = sequence.footage;
  const Shape& shape = options_.shape;
  const std::vector<Box>& truth = sequence.truth[frame.index];

  const bool flips = random.below(2) == 0;
  const Box anchor = !truth.empty() && random.uniform() < kShareAroundObjects
                         ? footage.in_input(truth[random.below(truth.size())])
                         : Box{0, random.uniform(0, shape[1]), random.uniform(0, shape[0])};
  const double scale = drawn_scale(anchor.height, random), stretch = drawn_factor(random, kMostStretch);
  const auto axis = [&](double centre, double factor, int length) {
    return ViewAxis{centre - random.uniform(0.1, 0.9) * length / factor, factor};
  };
  const Placement placement{
      axis(anchor.left + anchor.width / 2, scale * stretch * (flips ? -1 : 1), options_.crop[1]),
      axis(anchor.top + anchor.height / 2, scale, options_.crop[0])};

  // Pairing a frame with its neighbours on either side, or the one before those, gives more kinds of motion.
  const int other = std::clamp(frame.index + std::array{-1, -1, -2, 1}[random.below(4)], frame.clip.first,
                               frame.clip.end - 1);
  View view{resampled(footage.frames[frame.index], shape, placement, options_.crop, kMarginLevel),
            resampled(footage.frames[other], shape, placement, options_.crop, kMarginLevel),
            resampled(frame.foregrounds[random.uniform() < kYoungBackgroundShare ? 1 : 0], shape, placement,
                      options_.crop, 0)};
  for (const Box& box : sequence.truth[other]) view.earlier.push_back(placement.of(footage.in_input(box)));
  for (const Box& stored : truth) {
    DetectorTarget& object =
        view.objects.emplace_back(DetectorTarget{placement.of(footage.in_input(stored))});
    const Box& box = object.box;
    if (const auto was = std::ranges::find(view.earlier, box.id, &Box::id); was != view.earlier.end())
      object.back = {was->left + was->width / 2 - box.left - box.width / 2,
                     was->top + was->height / 2 - box.top - box.height / 2};
  }
  for (int left = cutouts_.empty() ? 0 : random.between(0, options_.pasted); left > 0; --left) {
    const Cutout& cutout = cutouts_[random.below(cutouts_.size())];
    paste(cutout, drawn_scale(cutout.box.height, random), random, view);
  }
  // What a view shrinks to a speck cannot be told from noise.
  for (DetectorTarget& object : view.objects)
    object.is_optional = object.box.width * object.box.height < speck_area_;
  for (const Box& box : sequence.unscored[frame.index])
    view.objects.push_back({placement.of(footage.in_input(box)), std::nullopt, true});

  const double gain = drawn_factor(random, 1.4), level = random.uniform(-30, 30);
  relight(view.now, 128, gain, level);
  relight(view.before, 128, gain, level);
  relight(view.foreground, 0, gain, 0);
  if (random.uniform() < kFirstFrameShare) {
    std::ranges::fill(view.before, 0);
    std::ranges::fill(view.foreground, 0);
    view.earlier.clear();
    for (DetectorTarget& object : view.objects) object.back.reset();
  }
  const std::vector<float> reports =
      options_.has_heatmap ? faulty_reports(view.earlier, random) : std::vector<float>();
  Pixels stacked(static_cast<size_t>(options_.crop[0]) * options_.crop[1] * options_.crop[2]);
  ms_stack_frames(view.now.data(), view.before.data(), view.foreground.data(), options_.background_frames > 0,
                  options_.crop[0], options_.crop[1], shape[2], reports.data(),
                  static_cast<int>(reports.size()) / MS_REPORT, 0, stacked.data());
  // This must equal what pixel_values does on the device.
  std::ranges::transform(stacked, input,
                         [](uint8_t byte) { return static_cast<float>(byte - 128) * kPixelScale; });
  return view.objects;
}

}  // namespace motesmith

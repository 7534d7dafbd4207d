
#include "data/formats/image_pixels.h"
#include "ops/ops.h"
#include "problem/pixels.h"
#include "windowed/front_ends/front_end.h"

namespace motesmith {
namespace {

// Images of 8 bits go through one table, and those of 16 bits are counts that are scaled as a signal's are.
class ImageFrontEnd : public FrontEnd {
 public:
  ImageFrontEnd(const Task& task, const Dataset& data, Arithmetic numbers)
      : FrontEnd({.is_expensive = true, .is_bounded = true, .streams = false}, task, data,
                 std::vector<float>(has_16_bit_pixels(data) ? 1 : 0, 1), numbers),
        width_(data.image_width) {
    refuse_input_scale(task);
  }

  void add_starts(Starts& starts) const override {
    const auto add = [&](const char* backbone, Point model) {
      model.insert(
          {{"training.learning_rate", 8e-3}, {"training.weight_decay", 0.1}, {"training.flip", true}});
      starts.add(backbone, "raw", 0, "light", model);
    };
    add("cnn", {{"filters", 16}});
    add("resnet", {{"filters", 16}, {"stride", 1}});
    add("cnn", {{"filters", 32}});
    add("resnet", {{"filters", 32}});
    add("dscnn", {{"stem_kernel", 3}, {"halvings", 2}, {"separable_blocks", 5}});
  }

  Value window(int rows) const override {
    return ops::input("window",
                      {takes_bytes() ? Element::u8 : Element::u16, {rows / width_, width_, channels.count}});
  }

  Graph build(const Point& point, int window_rows) const override {
    if (!takes_bytes()) return FrontEnd::build(point, window_rows);
    const Value pixels = window(window_rows);
    return {{pixels}, {pixel_values(pixels)}};
  }

  Graph build_differentiable(const Point& point, int window_rows) const override {
    Graph graph = FrontEnd::build_differentiable(point, window_rows);
    if (takes_bytes())
      graph.outputs = {
          ops::scaled(ops::subtract(graph.inputs[0], ops::constant(Tensor::of<float>({128}))), kPixelScale)};
    return graph;
  }

  bool needs_scaling(const Point& /*point*/) const override { return !takes_bytes(); }

  std::vector<Setting> augmentation_settings(bool is_searched) const override {
    std::vector<Setting> all = FrontEnd::augmentation_settings(is_searched);
    all.push_back({{"training.flip", is_searched ? booleans() : Choices{{false}}}, booleans()});
    return all;
  }

  void set_augmentation(bool is_strong, TrainingConfig& training) const override {
    training.options.jitter.shift = 0.13F;
    training.options.jitter.cutout = is_strong ? 0.5F : 0;
  }

 private:
  bool takes_bytes() const { return channels.count_scales.empty(); }

  int width_;
};

}  // namespace

extern const FrontEndFactory kImageFrontEnd = make_front_end<ImageFrontEnd>;

}  // namespace motesmith

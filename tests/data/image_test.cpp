#include <stb_image_write.h>

#include "data/detect/sensors.h"
#include "data/inspect.h"
#include "data/load.h"
#include "tests/data/binary_files.h"
#include "tests/data/scratch.h"

namespace motesmith {
namespace {

class Images : public testing::Test {
 protected:
  fs::path picture(const std::string& name, int height, int width, const std::vector<uint8_t>& pixels) const {
    fs::path path = scratch.write(name, "");
    const int depth = static_cast<int>(pixels.size()) / height / width;
    if (name.ends_with(".png")) stbi_write_png(path.c_str(), width, height, depth, pixels.data(), 0);
    if (name.ends_with(".bmp")) stbi_write_bmp(path.c_str(), width, height, depth, pixels.data());
    if (name.ends_with(".JPG")) stbi_write_jpg(path.c_str(), width, height, depth, pixels.data(), 100);
    return path;
  }

  fs::path plain(const std::string& name, int height, int width, uint8_t level, int depth = 3) const {
    return picture(name, height, width, std::vector<uint8_t>(height * width * depth, level));
  }

  static std::vector<float> pixels_of(const fs::path& path, const std::vector<int>& shape = {}) {
    return load_dataset({.path = path, .shape = shape}).recordings[0].samples;
  }

  Scratch scratch;
  DataOptions folder{.path = scratch.path()};
};

TEST_F(Images, PixelsRunAlongRowsWithoutAlpha) {
  const std::vector<uint8_t> colours{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 255};
  for (const char* name : {"a.png", "a.bmp"}) {
    EXPECT_THAT(pixels_of(picture(name, 2, 2, colours)), testing::ElementsAreArray(colours)) << name;
  }
  EXPECT_THAT(pixels_of(picture("a.png", 1, 2, {1, 2, 3, 0, 5, 6, 7, 9})),
              testing::ElementsAre(1, 2, 3, 5, 6, 7));
  EXPECT_THAT(pixels_of(picture("a.png", 1, 2, {10, 0, 20, 255})), testing::ElementsAre(10, 20));
  EXPECT_THAT(pixels_of(plain("a.JPG", 8, 8, 100)), testing::Each(testing::FloatNear(100, 1)));
  EXPECT_THAT(pixels_of(picture("a.png", 1, 2, {255, 0, 0, 0, 255, 0}), {1, 2, 1}),
              testing::ElementsAre(76, 150));
}

// The expected pixels follow the EXIF standard's table of where the stored image's first row and column are
// shown.
TEST_F(Images, AJpegIsTurnedAsItsOrientationSays) {
  const std::string stored = read_file(picture("a.JPG", 2, 3, {10, 50, 90, 130, 170, 210}));
  const std::vector<std::vector<float>> shown{{10, 50, 90, 130, 170, 210}, {90, 50, 10, 210, 170, 130},
                                              {210, 170, 130, 90, 50, 10}, {130, 170, 210, 10, 50, 90},
                                              {10, 130, 50, 170, 90, 210}, {130, 10, 170, 50, 210, 90},
                                              {210, 90, 170, 50, 130, 10}, {90, 210, 50, 170, 10, 130}};
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const std::string exif = "Exif" + u16(0) + "II" + u16(42) + u32(8) + u16(1) + u16(0x112) + u16(3) +
                             u32(1) + u32(orientation) + u32(0);
    std::string tagged = stored;
    tagged.insert(2, "\xFF\xE1" + raw<uint16_t>({static_cast<uint16_t>(exif.size() + 2)}, true) + exif);
    const fs::path file = scratch.write("tagged.jpg", tagged);
    const int width = orientation < 5 ? 3 : 2;
    EXPECT_EQ(load_dataset({.path = file}).image_width, width);
    EXPECT_THAT(pixels_of(file, {6 / width, width, 1}),
                testing::Pointwise(testing::FloatNear(4), shown[orientation - 1]))
        << orientation;
  }
}

TEST_F(Images, EachIsOneWindowAndGreyIsWidened) {
  for (uint8_t take = 0; take < 10; ++take) {
    plain(fmt::format("{}/{}.png", take < 5 ? "cat" : "dog", take), 100, 90, take, take % 3 == 0 ? 1 : 3);
  }
  const Dataset data = load_dataset(folder);
  EXPECT_EQ(data.medium, Medium::image);
  EXPECT_EQ(data.image_width, 90);
  EXPECT_THAT(data.channels, testing::ElementsAre("red", "green", "blue"));
  EXPECT_THAT(find_triads(data.channels), testing::IsEmpty());
  for (int take = 0; take < 10; ++take)
    EXPECT_EQ(data.recordings[take].samples, std::vector<float>(27000, take));
  EXPECT_THAT(window_shapes(folder, data), testing::ElementsAre(testing::FieldsAre(9000, 9000)));
  EXPECT_EQ(data.split_method, "by example: 8 train, 2 test");
  EXPECT_THAT(inspect(folder).warnings, testing::IsEmpty());

  const fs::path other = plain("new.png", 30, 40, 77, 1);
  const Dataset seen = load_for_prediction(other, prediction_options(folder, data), data.channels, 0);
  EXPECT_EQ(seen.recordings[0].samples, std::vector<float>(27000, 77));
  EXPECT_EQ(seen.segments.size(), 1);
}

TEST_F(Images, DifferingSizesNeedAShape) {
  plain("cat.1.png", 4, 6, 10);
  plain("dog.1.png", 6, 4, 20);
  EXPECT_THAT(refusal([&] { load_dataset(folder); }),
              Says("dog.1.png: 6 high and 4 wide, but cat.1.png is 4 high and 6 wide",
                   "data.shape = [height, width]"));
  folder.shape = {2, 3};
  const Dataset data = load_dataset(folder);
  EXPECT_EQ(data.recordings[1].samples, std::vector<float>(18, 20));
  folder.shape = {3, 2};
  EXPECT_NE(load_dataset(folder).hash, data.hash);
}

TEST_F(Images, HugeAndDamagedOnesAreRefused) {
  const auto error = [&](const std::string& bytes) {
    return refusal([&] { pixels_of(scratch.write("bad.png", bytes)); });
  };
  const std::string bitmap = read_file(plain("a.bmp", 2, 2, 0));
  EXPECT_THAT(error(std::string(bitmap).replace(18, 8, u32(20000) + u32(20000))),
              Says("50 million pixels", "smaller"));
  EXPECT_THAT(error(std::string(bitmap).replace(18, 8, u32(640) + u32(480))),
              Says("262144 pixels", "data.shape"));
  EXPECT_THAT(error("a,b\n1,2\n"), Says("bad.png: cannot read it as an image", "PNG"));
  std::vector<uint8_t> noise(24 * 24 * 3);
  for (size_t index = 0; index < noise.size(); ++index) noise[index] = index * index / 7;
  for (const char* name : {"a.png", "a.bmp", "a.JPG"}) {
    const std::string whole = read_file(picture(name, 24, 24, noise));
    for (size_t kept = 0; kept + 8 < whole.size(); kept += 37) {
      EXPECT_THAT(error(whole.substr(0, kept)), testing::HasSubstr("bad.png: ")) << name << kept;
    }
  }
  folder.windows = {{.rows = 4}};
  EXPECT_THAT(refusal([&] { load_dataset(folder); }), Says("data.window: it does not apply", "data.shape"));
}

}  // namespace
}  // namespace motesmith

#include <cmath>
#include <set>

#include "data/load.h"
#include "data/windows.h"
#include "tests/data/binary_files.h"
#include "tests/data/scratch.h"

namespace motesmith {
namespace {

class Npy : public testing::Test {
 protected:
  Dataset read_array(const std::string& bytes, DataOptions options = {}) const {
    options.path = scratch.write("walk.npy", bytes);
    return load_dataset(options);
  }

  std::vector<float> values_of(const std::string& bytes) const {
    return read_array(bytes).recordings[0].samples;
  }

  // Six examples to train on and two to test on, of twelve values each.
  void write_sets(const std::string& example_shape) const {
    scratch.write("train_data.npy", counting_npy("6, " + example_shape, 72));
    scratch.write("train_target.npy", npy("<i8", "6,", raw<int64_t>({7, 7, 7, 3, 3, 3})));
    scratch.write("test_data.npy", npy("|u1", "2, " + example_shape, "other values, for a test"));
    scratch.write("test_target.npy", npy("|u1", "2, 1", raw<uint8_t>({3, 7})));
  }

  std::string sets_error() const {
    return refusal([&] { load_dataset(sets); });
  }

  Scratch scratch;
  DataOptions sets{.path = scratch.path(), .files = "{split}_data.npy", .label_file = "{split}_target.npy"};
};

TEST_F(Npy, EveryTypeOrderAndVersionGivesTheSameSamples) {
  for (const std::string& file : {
           npy("<f4", "2, 3", raw<float>({1, -2, 3, 4, 5, 100})),
           npy(">f8", "2, 3", raw<double>({1, -2, 3, 4, 5, 100}, true), false, 2),
           npy("<f2", "2, 3", raw<uint16_t>({0x3C00, 0xC000, 0x4200, 0x4400, 0x4500, 0x5640})),
           npy("|i1", "2L, 3L", raw<int8_t>({1, -2, 3, 4, 5, 100})),
           npy(">i2", "2, 3", raw<int16_t>({1, 4, -2, 5, 3, 100}, true), true, 3),
           npy("<i8", "2, 3", raw<int64_t>({1, 4, -2, 5, 3, 100}), true),
       }) {
    EXPECT_THAT(values_of(file), testing::ElementsAre(1, -2, 3, 4, 5, 100)) << file.substr(12, 50);
  }
  EXPECT_THAT(values_of(npy("<u2", "2,", raw<uint16_t>({65535, 1}))), testing::ElementsAre(65535, 1));
  EXPECT_THAT(values_of(npy("|u1", "2, 2, 2", raw<uint8_t>({0, 4, 2, 6, 1, 5, 3, 7}), true)),
              testing::ElementsAre(0, 1, 2, 3, 4, 5, 6, 7));
}

TEST_F(Npy, ColumnsHaveRolesAsInATable) {
  const Dataset data = read_array(npy("<f8", "2, 4", raw<double>({2, 0.00, 5, 9, 2, 0.02, 6, 9})),
                                  {.columns = {"label", "time_s", "ax", "_"}});
  EXPECT_THAT(data.labels, testing::ElementsAre("2"));
  EXPECT_THAT(data.recordings[0].samples, testing::ElementsAre(5, 6));
  EXPECT_EQ(data.rate_hz, 50);
}

TEST_F(Npy, WhatIsNotFiniteIsABadRow) {
  const std::string file = npy("<f8", "3, 2", raw<double>({1, 2, 3, NAN, 5, 6}));
  EXPECT_THAT(refusal([&] { read_array(file); }),
              Says("walk.npy[1]: nan in column \"column_2\"", "on_bad_row"));
  const Dataset data = read_array(file, {.skip_bad_rows = true});
  EXPECT_THAT(data.recordings[0].samples, testing::ElementsAre(1, 2, 0, 0, 5, 6));
  EXPECT_EQ(data.segments.size(), 2);
}

TEST_F(Npy, DamagedFilesAreRefused) {
  const auto error = [&](const std::string& bytes) { return refusal([&] { read_array(bytes); }); };
  EXPECT_THAT(error(npy("|O", "2,", "pickled")), Says("Python objects", "astype"));
  EXPECT_THAT(error(npy("<U4", "1,", std::string(16, 'a'))), Says("the type \"<U4\"", "astype"));
  EXPECT_THAT(error(npy("<f4", "4000000000, 4000000000", "1234")), Says("cut off", "numpy.save"));
  EXPECT_THAT(error(npy("<f4", "0, 3", "")), Says("empty", "Remove"));
  EXPECT_THAT(error(npy("<f4", "-1,", "1234")), Says("damaged", "numpy.save"));
  const std::string whole = counting_npy("2, 3", 6);
  for (size_t at = 0; at < whole.size(); ++at) {
    EXPECT_THAT(error(whole.substr(0, at)), testing::HasSubstr("walk.npy: "));
    for (const char letter : {'\0', '9', '\'', ')', '\xFF'})
      error(std::string(whole).replace(at, 1, 1, letter));
  }
}

TEST_F(Npy, FlatExamplesAreReshapedAndEachIsAUnit) {
  write_sets("12");
  sets.shape = {4, 3};
  const Dataset data = load_dataset(sets);
  EXPECT_EQ(data.medium, Medium::signal);
  EXPECT_EQ(data.split_method, "by folder: 6 train, 2 test");
  EXPECT_THAT(window_shapes(sets, data), testing::ElementsAre(testing::FieldsAre(4, 4)));
  std::set<int> units;
  std::string labels;
  for (const Segment& segment : data.segments) {
    units.insert(segment.unit);
    labels += data.labels[segment.label];
  }
  EXPECT_EQ(labels, "37777333");
  EXPECT_EQ(units.size(), 8);
  EXPECT_EQ(data.row(data.segments[3], 2)[1], 12 + 2 * 3 + 1);

  const auto segments_in = [&](const fs::path& file) {
    return load_for_prediction(file, prediction_options(sets, data), data.channels, 0).segments.size();
  };
  EXPECT_EQ(segments_in(scratch.path() / "train_data.npy"), 6);
  EXPECT_EQ(segments_in(scratch.write("one.npy", counting_npy("12,", 12))), 1);
  EXPECT_THAT(refusal([&] { segments_in(scratch.write("turned.npy", counting_npy("1, 3, 4", 12))); }),
              Says("[1, 3, 4] does not hold examples of [4, 3]", "data.shape"));
}

TEST_F(Npy, TheShapeDecidesTheMedium) {
  write_sets("12");
  const Dataset table = load_dataset(sets);
  EXPECT_EQ(table.medium, Medium::table);
  EXPECT_EQ(table.channels.size(), 12);
  const Dataset rows = load_for_prediction(scratch.path() / "train_data.npy", prediction_options(sets, table),
                                           table.channels, 0);
  EXPECT_EQ(rows.segments.size(), 6);
  EXPECT_EQ(load_dataset({.path = scratch.path()}).hash, table.hash) << "the names alone pair the files";

  write_sets("1, 4, 3");
  const Dataset images = load_dataset(sets);
  EXPECT_EQ(images.medium, Medium::image);
  EXPECT_EQ(images.image_width, 4);
  EXPECT_EQ(images.row(images.segments[1], 3)[2], 't');
  EXPECT_THAT(values_of(npy("<f4", "1, 1, 2, 1", raw<float>({0.2F, 1}))), testing::ElementsAre(51, 255));
}

TEST_F(Npy, ALabelArrayMustSuitItsExamples) {
  write_sets("12");
  scratch.write("test_target.npy", counting_npy("3,", 3));
  EXPECT_THAT(sets_error(), Says("test_data.npy has 2 examples", "data.label_file"));
  scratch.write("test_target.npy", npy("<f4", "2,", raw<float>({1, 0.5F})));
  EXPECT_THAT(sets_error(), Says("test_target.npy[1]: the label is neither", "regress"));
  scratch.write("test_target.npy", npy("|b1", "2, 2", raw<uint8_t>({0, 1, 1, 0})));
  EXPECT_THAT(load_dataset(sets).labels, testing::ElementsAre("0", "1", "3", "7"));
  sets.label_file = "train_target.npy";
  EXPECT_THAT(sets_error(), Says("would label both", "{split}"));
  sets.label_file = "{id}_target.npy";
  EXPECT_THAT(sets_error(), Says("data.files has no {id}", "both"));
}

TEST_F(Npy, ALabelArrayHoldsARegressionsTargets) {
  scratch.write("x.npy", counting_npy("3, 2, 1", 6));
  scratch.write("y.npy", npy("<f4", "3, 2", raw<float>({1.5F, 2, NAN, 4, 5, 6})));
  DataOptions options{.path = scratch.path(), .target_type = TargetType::numbers};
  EXPECT_THAT(refusal([&] { load_dataset(options); }), Says("y.npy[1]: nan", "on_bad_row"));
  options.skip_bad_rows = true;
  const Dataset data = load_dataset(options);
  EXPECT_THAT(data.targets, testing::ElementsAre("target_1", "target_2"));
  EXPECT_THAT(data.recordings[0].targets, testing::ElementsAre(1.5, 2, 1.5, 2, 0, 4, 0, 4, 5, 6, 5, 6));
  EXPECT_EQ(data.segments.size(), 2);
  EXPECT_THAT(data.warnings, mentions("skipped 1 bad example"));
}

}  // namespace
}  // namespace motesmith

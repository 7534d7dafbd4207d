#include <gmock/gmock.h>

#include <set>

#include "base/error.h"
#include "base/files.h"
#include "graph/op.h"
#include "import/tflite/export_tflite.h"
#include "import/tflite/import_tflite.h"
#include "tflite/networks.h"

namespace motesmith {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Bytes keras_file(const std::string& name) {
  return to_bytes(read_file(fs::path(MOTESMITH_SOURCE_DIR) / "tests/tflite/keras" / (name + ".tflite")));
}

// Most fields are small aligned integers, so a changed word gets further than a changed byte.
Bytes damaged(Bytes file, Random& random) {
  constexpr int32_t kWords[] = {0,  1,   2,       3,       4,         9,         -1,
                                -3, 255, 1 << 12, 1 << 24, INT32_MAX, INT32_MIN, 0x7FC00000};
  for (int changes = random.between(1, 3); changes > 0; --changes) {
    if (random.below(3) == 0) {
      file[random.below(file.size())] ^= static_cast<std::byte>(1 << random.below(8));
    } else {
      std::memcpy(&file[4 * random.below(file.size() / 4)], &kWords[random.below(std::size(kWords))], 4);
    }
  }
  if (random.below(20) == 0) file.resize(random.below(file.size()));
  return file;
}

TEST(Import, ADamagedFileIsImportedOrRefused) {
  Random random(1);
  std::set<std::string> messages;
  int imported = 0;
  for (const Bytes& file : {keras_file("tcn_int8"), keras_file("tcn_float32"), keras_file("mobile_int8"),
                            keras_file("mobile_float32"), export_tflite(RandomNetwork(3).build())}) {
    for (int i = 0; i < 1500; ++i) {
      try {
        import_tflite(damaged(file, random), "file");
        ++imported;
      } catch (const InputError& error) {
        messages.insert(error.what());
      }
    }
  }
  // The damage has to get past the verifier, or the test shows nothing.
  EXPECT_GT(imported, 500);
  EXPECT_GT(messages.size(), 100);
}

TEST(Import, DropsTheBatchAndNamesEachNode) {
  const Graph graph = import_tflite(keras_file("tcn_int8"), "file");
  EXPECT_EQ(to_string(graph.inputs.at(0)->type), "i8[37,3]");
  EXPECT_EQ(graph.outputs.at(0)->type, (TensorType{Element::i8, {4}, {{1.0F / 256}, -128}}));
  std::set<std::string> names;
  for (const Value& node : schedule(graph)) {
    EXPECT_THAT(node->name, testing::MatchesRegex("[a-z_]+[0-9]+"));
    EXPECT_TRUE(names.insert(node->name).second) << node->name;
  }
}

TEST(Export, NamesEachOpThatHasNoForm) {
  const Value x = ops::input("x", {Element::i8, {8, 2}, {{0.1F}}});
  const Value y = ops::softmax_int8(ops::multiply(x, x, {{0.5F}}), 1);
  EXPECT_THAT(
      [&] {
        export_tflite({{x}, {y}});
      },
      ThrowsMessage<InputError>(AllOf(HasSubstr("multiply"), HasSubstr("softmax"))));
}

TEST(Export, RefusesAnAverageWithPaddingThatTfliteCannotState) {
  const Value x = ops::input("x", {Element::i8, {8, 2}, {{0.1F}}});
  const Value y = ops::average_pool(x, {3}, {ops::window_axis(8, 3, ops::Padding::causal)});
  EXPECT_THAT([&] { export_tflite({{x}, {y}}); }, ThrowsMessage<InputError>(HasSubstr("average_pool")));
}

}  // namespace
}  // namespace motesmith

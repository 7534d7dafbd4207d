#include "base/error.h"
#include "compile/emit/c_text.h"
#include "graph/program_file.h"
#include "graph/verify.h"
#include "graphs.h"
#include "ops/registry.h"

namespace motesmith {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Int8, TinyWeightsBesideALargeBiasKeepTheBias) {
  const Value x = ops::input("x", floats({16}));
  for (const double deviation : {0.0, 1e-30, 1e-9, 1e-4}) {
    const Value bias = ops::parameter("bias", Tensor::of<float>({900, -700, 0}));
    const Graph graph{{x}, {ops::dense(x, drawn({16, 3}, 1, deviation), bias)}};
    EXPECT_THAT(outputs_of(calibrated_on(graph, noise(16, 2)), noise(16, 2)),
                is_close_to({900, -700, 0}, 0.01F));
  }
}

TEST(Int8, ALayerThatCalibrationNeverSawFireSaturates) {
  const Value x = ops::input("x", floats({2}));
  const Value weights = ops::parameter("weights", Tensor::of<float>({1, 1}, {2, 1}));
  const Graph graph = calibrated_on({{x}, {ops::dense(x, weights, drawn({1}, 1, 0), true)}}, {-5, 4});
  EXPECT_EQ(outputs_of(graph, {-5, 4})[0], 0);
  EXPECT_GT(outputs_of(graph, {1e9F, 1e9F})[0], 0);
}

TEST(Streaming, GivesEachWindowInOrderAtEveryStride) {
  for (const int stride : {1, 2, 5, 8}) {
    const Value x = ops::input("window", floats({5, 2}));
    Interpreter host(compile(with_streaming({{x}, {ops::clean(x)}}, stride)));
    const Floats samples = noise(2 * 40, stride);
    for (int row = 0; row < 40; ++row) {
      const bool is_due = row >= 4 && (row - 4) % stride == 0;
      ASSERT_EQ(host.call(kPushEntry, &samples[2 * row]), is_due) << row << " at stride " << stride;
      if (!is_due) continue;
      EXPECT_THAT(from_bytes<float>(host.output()), testing::ElementsAreArray(&samples[2 * row - 8], 10));
    }
  }
}

TEST(Verifier, RefusesWrongShapesAndStaleState) {
  const Value x = ops::input("x", floats({4})), total = ops::variable("total", floats({4}));
  EXPECT_THAT(
      [&] {
        ops::dense(x, drawn({5, 2}, 1), drawn({2}, 2));
      },
      ThrowsMessage<GraphError>(HasSubstr("dense")));
  const Program stale{{{"run", {{x}, {ops::add(total, x)}, {ops::assign(total, x)}}}}};
  EXPECT_THAT([&] { verify(stale); }, ThrowsMessage<GraphError>(HasSubstr("after it has been replaced")));
  EXPECT_THAT([&] { verify({{{"run", {{}, {x}}}}}); }, ThrowsMessage<GraphError>(HasSubstr("not among")));
}

TEST(ProgramFile, EveryTruncationIsAnInputError) {
  const Value x = ops::input("window", floats({4, 2}));
  const Bytes saved = save_program({{{"run", {{x}, {ops::mean(x)}}}}});
  for (size_t size = 0; size < saved.size(); ++size)
    EXPECT_THROW(load_program(std::span(saved).first(size), find_op, "file"), InputError);
}

TEST(ProgramFile, OnlyReleasedVersionsLoad) {
  const Value x = ops::input("window", floats({4, 2}));
  const auto load_as = [&](int version) {
    // The version is the last field, and CBOR stores so small a number as one byte.
    Bytes saved = save_program({{{"run", {{x}, {ops::mean(x)}}}}});
    saved.back() = static_cast<std::byte>(version);
    load_program(saved, find_op, "file");
  };
  EXPECT_THAT([&] { load_as(2); }, ThrowsMessage<InputError>(HasSubstr("before the first release")));
  EXPECT_NO_THROW(load_as(3));
  EXPECT_NO_THROW(load_as(kProgramVersion));
  EXPECT_THAT([&] { load_as(kProgramVersion + 1); }, ThrowsMessage<InputError>(HasSubstr("newer")));
}

Value chain_of_sums(const Value& x, int count) {
  Value sum = x;
  for (int i = 0; i < count; ++i) sum = ops::add(sum, x);
  return sum;
}

TEST(ProgramFile, OneThatIsTooDeepIsRefused) {
  const auto refusal = [](const char* cause) { return ThrowsMessage<InputError>(HasSubstr(cause)); };
  EXPECT_THAT([] { load_program(Bytes(1 << 20, std::byte{0x81}), find_op, "file"); },
              refusal("nested too deeply"));
  const Value x = ops::input("window", floats({1}));
  const Bytes saved = save_program({{{"run", {{x}, {chain_of_sums(x, 20'000)}}}}});
  EXPECT_THAT([&] { load_program(saved, find_op, "file"); }, refusal("a chain of more than 20,000"));
}

TEST(ProgramFile, TheLongestChainLoads) {
  const Value x = ops::input("window", floats({1}));
  const Bytes saved = save_program({{{"run", {{x}, {chain_of_sums(x, 19'999)}}}}});
  EXPECT_EQ(schedule(load_program(saved, find_op, "file").entry("run").graph).size(), 20'000);
}

TEST(Graph, AChainOfAnyLengthIsScheduledAndFreed) {
  const Value x = ops::input("window", floats({1}));
  EXPECT_EQ(schedule({{x}, {chain_of_sums(x, 300'000)}}).size(), 300'001);
  EXPECT_EQ(x.use_count(), 1);
}

TEST(CText, ACommentHoldsAnyBytesAsAscii) {
  EXPECT_EQ(c_text::comment_text("a*/*?\?/\\\né歩😀\xff"),
            R"(a* / *? ?/\u005c\u000a\u00e9\u6b69\U0001f600\u00ff)");
}

TEST(CText, FloatsComeBackWithTheSameBits) {
  Random random(3);
  for (int i = 0; i < 2000; ++i) {
    const auto value =
        static_cast<float>(i < 100 ? i : random.normal() * std::exp2(random.between(-140, 120)));
    const std::string literal = c_text::float_literal(value);
    EXPECT_EQ(std::strtof(literal.c_str(), nullptr), value);
    EXPECT_THAT(literal, testing::MatchesRegex("-?[0-9]+(\\.[0-9]*(e[-+]?[0-9]+)?|e[-+]?[0-9]+)f"));
  }
}

}  // namespace
}  // namespace motesmith

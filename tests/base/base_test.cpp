#include <gmock/gmock.h>

#include <set>

#include <cmath>
#include "base/bytes.h"
#include "base/error.h"
#include "base/files.h"
#include "base/half_float.h"
#include "base/hash.h"
#include "base/random.h"
#include "base/statistics.h"
#include "base/text.h"
#include "base/toml_table.h"
#include "base/units.h"

namespace motesmith {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

std::string message_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

TEST(Units, ReadsNumbersWithTheirUnits) {
  EXPECT_EQ(parse_bytes("16KiB", ""), 16384);
  EXPECT_EQ(parse_bytes("1.5 K", ""), 1536);
  EXPECT_EQ(parse_bytes("2kB", ""), 2000);
  EXPECT_EQ(parse_bytes("300", ""), 300);
  EXPECT_DOUBLE_EQ(parse_seconds("5ms", ""), 0.005);
  EXPECT_DOUBLE_EQ(parse_seconds("2m", ""), 120);
  EXPECT_DOUBLE_EQ(parse_microjoules("1.5mJ", ""), 1500);
}

TEST(Units, RefusesAllElseAtItsPlace) {
  for (const char* text :
       {"", "KiB", "0", "-1KiB", "0.2B", "nan", "inf", "1e30", "1e999", "16 kilos", "5ms"}) {
    EXPECT_THAT(message_of([&] { parse_bytes(text, "--ram"); }), StartsWith("--ram: ")) << text;
  }
  EXPECT_THAT(message_of([] { parse_seconds("5", "--time"); }), HasSubstr("\"5\" is not a duration"));
}

TEST(Units, WhatIsPrintedReadsBack) {
  EXPECT_EQ(format_bytes(16384), "16 KiB");
  EXPECT_EQ(format_seconds(0.00123456), "1.23 ms");
  EXPECT_EQ(format_microjoules(250.4), "250 uJ");
  for (int64_t count = 1; count < 1'000'000'000; count = count * 3 + 1) {
    const auto value = static_cast<double>(count);
    EXPECT_NEAR(parse_bytes(format_bytes(count), ""), value, value / 100);
    EXPECT_NEAR(parse_seconds(format_seconds(value / 1e6), "") * 1e6, value, value / 100);
    EXPECT_NEAR(parse_microjoules(format_microjoules(value), ""), value, value / 100);
  }
}

// Stored studies depend on these never changing.
TEST(Random, AndHashesKeepTheirPublishedValues) {
  Random random(0);
  EXPECT_EQ(random.next(), 0xE220A8397B1DCDAFULL);
  EXPECT_EQ(random.next(), 0x6E789E6AA1B965F4ULL);
  EXPECT_EQ(hash_digits(hash_text("")), "2d06800538d394c2");
  EXPECT_EQ(hash_bytes(to_bytes(std::string("abc")), 7), hash_text("abc", 7));
  EXPECT_NE(hash_text("abc", 7), hash_text("abc", 8));
  EXPECT_NE(derive_seed(1, 2), derive_seed(2, 1));
}

TEST(Random, DrawsHaveTheirDistributions) {
  constexpr int kDraws = 20000;
  Random random(1);
  double uniform = 0, normal = 0, square = 0;
  std::map<int, int> counts;
  for (int i = 0; i < kDraws; ++i) {
    uniform += random.uniform(2, 4) / kDraws;
    normal += random.normal() / kDraws;
    square += std::pow(random.normal(), 2) / kDraws;
    ++counts[random.between(-1, 1)];
  }
  EXPECT_NEAR(uniform, 3, 0.02);
  EXPECT_NEAR(normal, 0, 0.03);
  EXPECT_NEAR(square, 1, 0.04);
  for (const int value : {-1, 0, 1}) EXPECT_NEAR(counts[value], kDraws / 3.0, 300);
}

TEST(Random, ShufflesIntoEveryOrder) {
  Random random(2);
  std::set<std::vector<int>> orders;
  for (int i = 0; i < 100; ++i) {
    std::vector<int> items{1, 2, 3};
    random.shuffle(items);
    orders.insert(items);
  }
  EXPECT_EQ(orders.size(), 6);
}

TEST(Text, SuggestsANearWordOrListsThemAll) {
  EXPECT_EQ(suggest("Strde", {"window", "stride"}), "Did you mean \"stride\"?");
  EXPECT_EQ(suggest("colour", {"window", "stride"}), "Use one of: window, stride.");
  EXPECT_EQ(upper_case("az-µ_9"), "AZ-µ_9");
  EXPECT_EQ(lower_case("AZ[É"), "az[É");
}

TEST(Files, AreWrittenWholeAndGoWithTheirTemporaryFolder) {
  fs::path path;
  {
    const TemporaryFolder folder;
    path = folder.path() / "new" / "file";
    for (const std::string& contents : {std::string("a\0\r\n", 4), std::string()}) {
      write_file(path, contents);
      EXPECT_EQ(read_file(path), contents);
    }
    EXPECT_EQ(std::distance(fs::directory_iterator(path.parent_path()), {}), 1);
  }
  EXPECT_FALSE(fs::exists(path.parent_path().parent_path()));
}

TEST(Files, OfASetAreAllReplacedOrNone) {
  for (const bool is_shared : {false, true}) {
    const TemporaryFolder parent;
    const fs::path folder = parent.path() / "set";
    write_files(folder, {{"a", "old"}, {"b", "old"}}, {});
    if (is_shared) write_file(folder / "mine", "");
    EXPECT_THAT(message_of([&] {
                  write_files(folder, {{"a", "new"}, {std::string(300, 'c'), ""}}, {"b"});
                }),
                HasSubstr("cannot write"));
    EXPECT_EQ(read_file(folder / "a") + read_file(folder / "b"), "oldold");
    write_files(folder, {{"a", "new"}, {"c", "new"}}, {"b"});
    EXPECT_EQ(read_file(folder / "a") + read_file(folder / "c"), "newnew");
    EXPECT_EQ(std::distance(fs::recursive_directory_iterator(parent.path()), {}), is_shared ? 4 : 3);
  }
}

TEST(Files, FailuresGiveThePathAndTheReason) {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "file";
  EXPECT_THAT(message_of([&] { read_file(file); }),
              StartsWith(file.string() + ": cannot read: No such file"));
  EXPECT_THAT(message_of([&] { read_file(folder.path()); }), HasSubstr("Is a directory"));
  write_file(file, "");
  EXPECT_THAT(message_of([&] { write_file(file / "inner", ""); }), HasSubstr("inner: cannot write"));
}

TEST(TomlTable, ReadsTypedValues) {
  const toml::table root = parse_toml("ram = 512\n[a]\nn = 3\nwait = '2ms'\ngroups = [5, 'x']", "t.toml");
  const TomlTable file(root, "", {"ram", "a", "b"});
  const TomlTable table = file.table("a", {"n", "wait", "groups"});
  EXPECT_EQ(file.bytes("ram"), 512);
  EXPECT_EQ(table.integer("n", 1, 3), 3);
  EXPECT_EQ(table.positive("n"), 3.0);
  EXPECT_EQ(table.seconds("wait"), 0.002);
  EXPECT_THAT(table.texts("groups"), testing::Optional(ElementsAre("5", "x")));
  EXPECT_EQ(file.table("b", {"on"}).flag("on"), std::nullopt);
}

TEST(TomlTable, MistakesNameTheirLine) {
  const toml::table root = parse_toml("[data]\nstride = 9\nkind = 'anomly'", "t.toml");
  const TomlTable file(root, "", {"data"});
  const TomlTable data = file.table("data", {"stride", "kind"});
  EXPECT_EQ(message_of([&] {
              file.table("data", {"strides", "kind"});
            }),
            "t.toml:2: data.stride: unknown key\n  Did you mean \"strides\"?");
  EXPECT_THAT(message_of([&] { data.integer("stride", 1, 8); }), HasSubstr("9 is out of range"));
  EXPECT_THAT(message_of([&] { data.text("stride"); }), HasSubstr("t.toml:2: data.stride: the value has"));
  EXPECT_THAT(message_of([&] { data.positive("kind"); }), HasSubstr("t.toml:3: data.kind: not a positive"));
  EXPECT_THAT(message_of([&] { data.one_of("kind", {"anomaly"}); }), HasSubstr("Did you mean \"anomaly\"?"));
  EXPECT_THAT(message_of([] { parse_toml("\nram = 16KiB", "t.toml"); }), StartsWith("t.toml:2: "));
}

TEST(TomlTable, AKeyOfAMissingTableIsPlacedInTheFile) {
  const toml::table file = parse_toml("", "board.toml");
  EXPECT_EQ(TomlTable(file, "", {}).table("power", {}).place("source"), "board.toml:1: power.source");
}

TEST(Statistics, TheMedianOfAnEvenCountIsAsTheCallerChooses) {
  const std::vector<double> even{8, 1, 4, 2}, odd{8, 1, 4};
  EXPECT_EQ(median(even, Middle::lower), 2);
  EXPECT_EQ(median(even, Middle::upper), 4);
  EXPECT_EQ(median(even, Middle::mean), 3);
  for (const Middle middle : {Middle::lower, Middle::upper, Middle::mean}) {
    EXPECT_EQ(median(odd, middle), 4);
    EXPECT_THROW(median(std::vector<double>(), middle), std::logic_error);
  }
  EXPECT_EQ(lower_quantile(even, 0.99), 4);
  EXPECT_EQ(lower_quantile(even, 1), 8);
}

TEST(HalfFloat, DecodesNormalSubnormalAndSpecialValues) {
  EXPECT_EQ(half_to_float(0xC100), -2.5F);
  EXPECT_EQ(half_to_float(0x7BFF), 65504.0F);
  EXPECT_EQ(half_to_float(0x0001), 0x1p-24F);
  EXPECT_EQ(half_to_float(0xFC00), -INFINITY);
  EXPECT_TRUE(std::isnan(half_to_float(0x7E00)));
}

}  // namespace
}  // namespace motesmith

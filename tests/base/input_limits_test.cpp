#include "base/input_limits.h"

#include <gmock/gmock.h>

#include "base/error.h"
#include "base/text.h"

namespace motesmith {
namespace {

using namespace std::string_literals;

TEST(Nesting, OfJsonLeavesOutItsStrings) {
  EXPECT_EQ(json_nesting("1"), 0);
  EXPECT_EQ(json_nesting(R"({"a": [[], [{}]], "b": []})"), 4);
  EXPECT_EQ(json_nesting(R"(["[[\"[[", "\\", [1]])"), 2);
  EXPECT_EQ(json_nesting("]]][["), 2);
  EXPECT_EQ(json_nesting("[\"\\"), 1);
}

TEST(Nesting, OfTomlCountsDottedKeysButNoStringsOrComments) {
  EXPECT_EQ(toml_nesting("a.b = {c.d.e = [1], f = 2}\ng = 1"), 5);
  EXPECT_EQ(toml_nesting("[a . \"b\" . 'c']"), 3);
  EXPECT_EQ(toml_nesting("a = [\n0.1, 0.2, # ...[[\n0.3]"), 2);
  EXPECT_EQ(toml_nesting(R"(a = ["..\"..", '..\', """.."."""", '''.'.''''', "", [1]])"), 2);
  EXPECT_EQ(toml_nesting("a = '''"), 0);
}

TEST(Nesting, OfCborCountsAllThatItsParserRecursesOn) {
  EXPECT_EQ(cbor_nesting(""), 0);
  EXPECT_EQ(cbor_nesting("\x82\x81\x01\xA1\x61k\x81\x02"), 3);
  EXPECT_EQ(cbor_nesting("\x83\x43\x81\x81\x81\xFA\x81\x81\x81\x81\x81\x00"s), 2);
  EXPECT_EQ(cbor_nesting("\x9F\x9F\xFF\x9F\xFF\xFF"), 2);
  // Arrays, open arrays, tags, and texts and bytes in parts.
  for (const char opening : {'\x81', '\x9F', '\xC1', '\x7F', '\x5F'})
    EXPECT_GT(cbor_nesting(std::string(100'000, opening)), kMostDocumentNesting);
  EXPECT_EQ(cbor_nesting("\xBB\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x01"), 1);
}

TEST(ReadWithin, TakesTheLimitAndNoMore) {
  const TemporaryFolder folder;
  write_file(folder.path() / "a", "1234");
  EXPECT_EQ(read_within(folder.path() / "a", 4, ""), "1234");
  EXPECT_EQ(read_within("/dev/null", 4, ""), "");
  for (const fs::path& path : {folder.path() / "a", fs::path("/dev/zero")}) {
    EXPECT_THAT(
        [&] { read_within(path, 3, "Shorten it."); },
        testing::ThrowsMessage<InputError>(testing::EndsWith(": the file is over 3 B\n  Shorten it.")));
  }
  EXPECT_THROW(read_within(folder.path() / "absent", 4, ""), InputError);
}

TEST(Printable, ReplacesOnlyControlCharacters) {
  EXPECT_EQ(printable("a\x1b[\n\x7f\u009bµ\u00a0歩"), "a [   µ\u00a0歩");
  EXPECT_EQ(printable_lines("a\r\nb"), "a \nb");
}

}  // namespace
}  // namespace motesmith

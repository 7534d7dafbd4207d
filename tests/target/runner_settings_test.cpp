// Board files that say how to reach a board.
#include <gmock/gmock.h>

#include <cstdlib>

#include "base/error.h"
#include "base/hash.h"
#include "target/board_text.h"
#include "target/device.h"
#include "target/runner/port_claim.h"

namespace motesmith {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class BoardFile : public testing::Test {
 protected:
  Board load(const std::string& text) const {
    write_file(folder.path() / "mine.toml", text);
    return load_board(folder.path() / "mine.toml");
  }

  TemporaryFolder folder;
  const std::string f446 = "base = \"nucleo-f446re\"\n";
};

// Stored studies hold these, and cannot be extended once their board's has changed.
TEST_F(BoardFile, BuiltInHashesNeverChange) {
  const std::map<std::string, std::string> hashes{
      {"esp32-c3", "5221eafa840e15ef"},      {"ispu-budget", "0a7885dc9bb82e02"},
      {"nrf52840", "29a7a4fb0adb1220"},      {"nucleo-f446re", "5d7722cf1dc1136d"},
      {"nucleo-f746zg", "6fca0341e3710056"}, {"nucleo-l476rg", "51011dd4e9d00bc1"},
      {"nucleo-l4r5zi", "4605d208a63fc74c"}, {"nucleo-u575zi", "a771982db14fb889"},
      {"rp2040", "c8fb58a021cb5c9a"},        {"stm32f407vet6", "1fc941783aa4bdd0"}};
  for (const auto& [name, hash] : hashes) EXPECT_EQ(hash_digits(load_board(name).hash), hash) << name;
}

TEST_F(BoardFile, TheHashLeavesOutOnlyTheWiring) {
  const auto hash = [](const std::string& text) { return read_board_text(text, "mine.toml").hash; };
  const std::string top = "# Mine\r\nnote = '''\n[runner]\n'''\n",
                    power = "\n# Measured\n[power]\nmilliwatts = 4\n";
  EXPECT_EQ(hash(top + power + "\n# no newline"), hash_text(top + power + "\n# no newline"));
  const std::string runner = "\n# On the desk\n[runner]\nconfig = [\n  'a',\n]\n\nport = 'b'\n# port = 'c'\n";
  const std::string meter = "\n[meter]\nkind = 'ppk2'\n[meter.more]\nport = 'd'";
  EXPECT_EQ(hash(top + runner + power + meter), hash_text(top + power));
  EXPECT_EQ(hash(top + "runner.port = 'a'\nrunner.baud = 1\nmeter = { kind = 'b' }\n" + power),
            hash_text(top + power));
  EXPECT_EQ(load(f446 + "[runner]\nport = 'a'").hash, load(f446).hash);
  EXPECT_NE(load(f446 + "clock_mhz = 16").hash, load(f446).hash);
}

TEST_F(BoardFile, ABaseGivesWhateverIsLeftOut) {
  const Board board =
      load(f446 + "ram = '64KiB'\n[power]\nestimator = 'fit/energy.json'\n[runner]\nport = 'tty'");
  EXPECT_EQ(board.name, "mine");
  EXPECT_EQ(board.ram_bytes, 64 * 1024);
  EXPECT_EQ(board.clock_hz, 180'000'000);
  EXPECT_EQ(board.power_mw, 99);
  EXPECT_EQ(board.estimator, folder.path() / "fit/energy.json");
  const RunnerSettings runner = board.runner.value_or(RunnerSettings{});
  EXPECT_EQ(runner.port, folder.path() / "tty");
  EXPECT_THAT(runner.config, testing::ElementsAre("board/st_nucleo_f4.cfg"));
  EXPECT_EQ(load(f446).estimator, "");
  EXPECT_FALSE(load(f446).meter);
  EXPECT_TRUE(load(f446 + "[meter]\nkind = 'lpm01a'\nport = 'tty'\nvolts = 3.3").meter);
}

TEST_F(BoardFile, MistakesNameTheirLineAndRemedy) {
  const std::string pico = "base = 'rp2040'\n[runner]\n";
  const std::vector<std::array<std::string, 2>> cases{
      {"base = 'nucleo-f466re'", "mine.toml:1: base: unknown value \"nucleo-f466re\"\n  Did you mean"},
      {f446 + "[power]\nmilliwatts = 200", "mine.toml:2: power.source: missing"},
      {f446 + "[runner]\nprot = 'a'", "mine.toml:3: runner.prot: unknown key"},
      {f446 + "[runner]\nsupport = 'stm32f466'", "Did you mean \"stm32f446\"?"},
      {f446 + "[runner]\nprobe = '1; exit'", "runner.probe: not a serial number"},
      {f446 + "[runner]\nram_origin = 0x20000004", "runner.ram_origin: not a multiple of 256"},
      {f446 + "[runner]\nsupport = 'a\"b.c'", "runner.support: C cannot include"},
      {pico, "mine.toml:2: runner.port: missing"},
      {pico + "port = 'a'", "runner.support: missing"},
      {pico + "port = 'a'\nsupport = 'a.c'", "runner.config: missing"},
      {pico + "port = 'a'\nsupport = 'a.c'\nflasher = 'pyocd'", "runner.target: missing"},
      {"base = 'rp2040'", "does not say how to reach the board"},
      {"base = 'esp32-c3'", "only a Cortex-M"}};
  for (const auto& mistake : cases) {
    EXPECT_THAT([&] { open_board(load(mistake[0]), folder.path(), {}); },
                ThrowsMessage<InputError>(HasSubstr(mistake[1])));
  }
}

TEST_F(BoardFile, AMissingFlasherIsReportedAtOnce) {
  const std::string path = getenv("PATH");
  setenv("PATH", folder.path().c_str(), 1);
  EXPECT_THAT([&] { open_board(load(f446), folder.path(), {}); },
              ThrowsMessage<InputError>(HasSubstr("apt install openocd")));
  setenv("PATH", path.c_str(), 1);
}

TEST_F(BoardFile, ABuiltInBoardFindsTheOnlyStLink) {
  const fs::path pattern = folder.path() / load(f446).runner.value_or(RunnerSettings{}).port.filename();
  write_file(folder.path() / "usb-STMicroelectronics_STM32_Virtual_ComPort_0001-if00", "");
  EXPECT_FALSE(find_port(pattern));
  const fs::path first = folder.path() / "usb-STMicroelectronics_STM32_STLink_0674FF-if02";
  write_file(first, "");
  EXPECT_EQ(find_port(pattern), first);
  write_file(folder.path() / "usb-STMicroelectronics_STLINK-V3_0040-if02", "");
  EXPECT_THAT([&] { find_port(pattern); }, ThrowsMessage<InputError>(HasSubstr("more than one port")));
}

}  // namespace
}  // namespace motesmith

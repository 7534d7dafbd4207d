#include <gmock/gmock.h>

#include <cstdlib>

#include "base/error.h"
#include "base/process.h"
#include "target/core_kind.h"
#include "target/qemu.h"
#include "target/tools.h"
#include "tests/target/programs.h"

namespace motesmith {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

// The manual's example, so that what users copy is known to work.
std::string example_board() {
  const std::string manual = read_file(MOTESMITH_SOURCE_DIR "/docs/boards.md"), fence = "```toml\n";
  const size_t first = manual.find(fence) + fence.size();
  return manual.substr(first, manual.find("```", first) - first);
}

Board load_edited(const std::string& from, const std::string& to) {
  std::string text = example_board();
  const TemporaryFolder folder;
  write_file(folder.path() / "mine.toml", text.replace(text.find(from), from.size(), to));
  return load_board(folder.path() / "mine.toml");
}

TEST(Board, EveryBuiltInOneRunsAProgram) {
  std::vector<std::string> names;
  for (const Board& board : builtin_boards()) {
    names.push_back(board.name);
    EXPECT_THAT(device_of(board.name).measure(Program{}.sources(), one_window()).window_outputs,
                ElementsAre(words({3, 12})));
  }
  EXPECT_THAT(names,
              ElementsAre("esp32-c3", "ispu-budget", "nrf52840", "nucleo-f446re", "nucleo-f746zg",
                          "nucleo-l476rg", "nucleo-l4r5zi", "nucleo-u575zi", "rp2040", "stm32f407vet6"));
}

TEST(Board, TheFpuAndDspAreAsTheCompilerSeesThem) {
  std::vector<Board> boards = builtin_boards();
  for (const char* flags :
       {R"("-mfloat-abi=soft")", R"("-mcpu=cortex-m4")", R"("-mcpu=cortex-m3")",
        R"("-mcpu=cortex-m4", "-mfloat-abi=softfp")", R"("-mcpu=cortex-m4+nofp", "-mfloat-abi=softfp")",
        R"("-mcpu=cortex-m7+nofp.dp", "-mfloat-abi=hard")", R"("-march=armv7e-m+fp", "-mfloat-abi=hard")",
        R"("-march=armv8-m.main", "-mfloat-abi=softfp")"}) {
    boards.push_back(load_edited("\"-O2\"", flags));
  }
  for (const Board& board : boards) {
    std::vector<std::string> argv{core_kind(board.core).family.compiler, "-dM", "-E", "-"};
    argv.insert(argv.end(), board.compiler_flags.begin(), board.compiler_flags.end());
    SCOPED_TRACE(testing::PrintToString(argv));
    const ProcessResult macros = run_process({argv});
    ASSERT_TRUE(macros.succeeded()) << macros.errors;
    EXPECT_EQ(board.has_fpu, macros.output.find("__ARM_FP ") != std::string::npos);
    EXPECT_EQ(board.has_dsp, macros.output.find("__ARM_FEATURE_DSP ") != std::string::npos);
  }
}

TEST(Board, AUsersFileMayNameAnyCore) {
  for (const CoreKind& core : core_kinds()) {
    const auto device = open_emulator(load_edited("cortex-m4", core.name), fs::temp_directory_path());
    EXPECT_THAT(device->measure(Program{}.sources(), one_window()).window_outputs,
                ElementsAre(words({3, 12})));
  }
}

TEST(Board, AUsersFileGivesTheLimitsAndTheCosts) {
  const Board board = load_edited("64KiB", "1KiB");
  EXPECT_EQ(board.name, "mine");
  EXPECT_DOUBLE_EQ(board.seconds(84'000), 1e-3);
  EXPECT_DOUBLE_EQ(board.microjoules(84'000), 40);
  EXPECT_NE(board.hash, load_edited("64KiB", "2KiB").hash);
  const auto device = open_emulator(board, fs::temp_directory_path());
  EXPECT_EQ(device->measure(Program{}.sources(), one_window()).outcome, Outcome::ran);
  EXPECT_EQ(device->measure(Program{.workspace_bytes = 2048}.sources(), one_window()).detail,
            "needs 2 KiB of RAM, and the board has 1 KiB");
}

TEST(Board, MistakesNameTheirLineAndRemedy) {
  const std::vector<std::array<std::string, 3>> cases{
      {"clock_mhz", "clock_hz", "mine.toml:3: clock_hz: unknown key\n  Did you mean \"clock_mhz\"?"},
      {"= 84", "= 84000000", "mine.toml:3: clock_mhz: out of range"},
      {"chip =", "# chip =", "chip: missing"},
      {"\"cortex-m4\"", "\"cortex-m85\"", "mine.toml:2: core: unknown value \"cortex-m85\""},
      {"chip =", "family = \"riscv\"\nchip =", "Use one of: cortex-m, stm32."},
      {"lines = 64", "ways = 24, lines = 64", "code_cache.ways: lines / ways is not a power of two"},
      {"data_cache", "shared_cache", "shared_cache: it takes the place of code_cache"},
      {"64KiB", "lots", "mine.toml:4: ram: \"lots\" is not a size"},
      {"64KiB", "100MiB", "too large for a microcontroller"},
      {"read_bytes = 16", "read_bytes = 12", "flash_timing.read_bytes: not a power of two\n  Use 8 or 16."},
      {"line_bytes = 16", "line_bytes = 8", "code_cache.line_bytes: 8 is out of range"},
      {"chip =", "version = 2\nchip =", "Upgrade Motesmith."},
  };
  for (const auto& edit : cases) {
    EXPECT_THAT([&] { load_edited(edit[0], edit[1]); }, ThrowsMessage<InputError>(HasSubstr(edit[2])));
  }
  EXPECT_THAT([] { load_board("nucleo-f466re"); },
              ThrowsMessage<InputError>(HasSubstr("\"nucleo-f446re\"?")));
  EXPECT_THAT([] { load_board("absent.toml"); }, ThrowsMessage<InputError>(HasSubstr("cannot read")));
}

TEST(Board, BadFlagsAreNotTheProgramsFault) {
  const auto device = open_emulator(load_edited("-O2", "-mthumbs"), fs::temp_directory_path());
  EXPECT_THAT([&] { device->measure(Program{}.sources(), one_window()); },
              ThrowsMessage<InputError>(HasSubstr("compiler_flags")));
}

// Puts a folder of stand-ins in the tools' place.
class Tools : public testing::Test {
 protected:
  Tools() { setenv("XDG_CACHE_HOME", folder.path().c_str(), 1); }
  ~Tools() override {
    setenv("PATH", path_.c_str(), 1);
    setenv("XDG_CACHE_HOME", cache_.c_str(), 1);
  }

  void hide_all() { setenv("PATH", folder.path().c_str(), 1); }

  // `script` runs before the real compiler does.
  void wrap_compiler(const std::string& script) {
    const fs::path wrapper = folder.path() / "arm-none-eabi-gcc";
    write_file(wrapper, "#!/bin/sh\n" + script + "\nPATH='" + path_ + "' exec arm-none-eabi-gcc \"$@\"\n");
    fs::permissions(wrapper, fs::perms::owner_all);
    hide_all();
  }

  TemporaryFolder folder;
  std::unique_ptr<Device> device = open_emulator(load_board("nucleo-f446re"), folder.path());

 private:
  std::string path_ = getenv("PATH"), cache_ = getenv("XDG_CACHE_HOME") ? getenv("XDG_CACHE_HOME") : "";
};

TEST_F(Tools, AllAreFound) {
  const std::vector<ToolStatus> tools = check_tools();
  EXPECT_EQ(tools.size(), 8);
  for (const ToolStatus& tool : tools) {
    if (tool.name == "pyOCD") continue;  // Debian's packages do not bring it
    EXPECT_TRUE(tool.ok && tool.remedy.empty()) << tool.detail;
    EXPECT_NE(tool.detail, "") << tool.name;
  }
}

TEST_F(Tools, AMissingCompilerIsReportedWithItsRemedy) {
  EXPECT_TRUE(has_toolchain(load_board("rp2040")));
  hide_all();
  EXPECT_FALSE(has_toolchain(load_board("rp2040")));
  const ToolStatus compiler = check_tools().at(0);
  EXPECT_FALSE(compiler.ok || compiler.optional);
  EXPECT_THAT(compiler.remedy, HasSubstr("apt install"));
  EXPECT_THAT([&] { device->measure(Program{}.sources(), {}); },
              ThrowsMessage<InputError>(HasSubstr("apt install")));
}

TEST_F(Tools, ArmBoardsNeedNeitherTheRiscvCompilerNorQemu) {
  wrap_compiler("");
  for (const ToolStatus& tool : check_tools()) {
    EXPECT_NE(tool.ok, tool.optional) << tool.name;
    EXPECT_EQ(tool.ok, tool.remedy.empty()) << tool.name;
  }
  EXPECT_TRUE(has_toolchain(load_board("rp2040")));
  EXPECT_FALSE(has_toolchain(load_board("esp32-c3")));
  const QemuCheck second = run_under_qemu(load_board("rp2040"), Program{}.sources());
  EXPECT_EQ(second.status, QemuStatus::unavailable);
  EXPECT_THAT(second.detail, HasSubstr("apt install --no-install-recommends qemu-system-arm"));
}

TEST_F(Tools, ABrokenCompilerIsNeverABadProgramAndIsNotRemembered) {
  for (const char* script : {"kill -KILL $$", "echo 'model.c:1: no space left' >&2; exit 1"}) {
    wrap_compiler(script);
    EXPECT_THROW(device->measure(Program{}.sources(), {}), InputError) << script;
  }
  wrap_compiler("");
  EXPECT_EQ(device->measure(Program{}.sources(), {}).outcome, Outcome::ran);
}

TEST_F(Tools, ASecondCandidateCompilesOnlyItsModel) {
  const fs::path log = folder.path() / "log";
  wrap_compiler("case \"$*\" in *' -c '*) echo \"$*\" >> '" + log.string() + "';; esac");
  device->measure(Program{}.sources(), {});
  EXPECT_THAT(read_file(log), HasSubstr(" -c kernels.c "));
  fs::remove(log);
  device->measure(Program{.run = "out[0] = 1;", .workspace_bytes = 64}.sources(), {});
  EXPECT_THAT(read_file(log), testing::MatchesRegex("-std=c99 -O2 [^\n]* -c model.c [^\n]*\n"));
}

}  // namespace
}  // namespace motesmith

#include "target/qemu.h"

#include <gmock/gmock.h>

#include "tests/target/programs.h"

namespace motesmith {
namespace {

using testing::HasSubstr;

// It passes only if the start-up code has filled one static, cleared the other, and turned on any FPU.
std::vector<TextFile> self_testing(const std::string& first = "", int workspace_bytes = 32) {
  const Program program{.run = first + "out[0] = (int32_t)(scale * (float)in[0]) + offset;",
                        .kernels = "float scale = 2.5f; int32_t offset;",
                        .declarations = "extern float scale; extern int32_t offset;",
                        .workspace_bytes = workspace_bytes};
  std::vector<TextFile> sources = program.sources();
  sources.push_back({"model_self_test.c", R"(#include "model.h"
    int model_self_test(void *workspace) { *model_input(workspace) = 4; return *model_run(workspace) != 10; })"});
  return sources;
}

void expect_opinion(const QemuCheck& second, QemuStatus opinion, const std::string& detail) {
  EXPECT_EQ(second.status, opinion) << second.detail;
  EXPECT_THAT(second.detail, HasSubstr(detail));
}

TEST(Qemu, EveryBoardBootsAModelThatFillsItsRam) {
  for (const Board& board : builtin_boards()) {
    SCOPED_TRACE(board.name);
    const auto sources =
        self_testing("((volatile char *)workspace)[MODEL_WORKSPACE_BYTES - 1] = 1;", board.ram_bytes);
    expect_opinion(run_under_qemu(board, sources), QemuStatus::agrees, "passed");
  }
}

TEST(Qemu, CatchesStartUpCodeThatLeavesTheFpuOff) {
  for (const char* name : {"nucleo-f446re", "nucleo-f746zg", "nucleo-u575zi"}) {
    Board board = load_board(name);
    // The reset code then believes that there is no FPU, while the compiler goes on using it.
    board.compiler_flags.emplace_back("-U__ARM_FP");
    const auto emulator = open_emulator(board, fs::temp_directory_path());
    EXPECT_TRUE(emulator->measure(self_testing(), {.self_test = true}).self_test_passed);
    expect_opinion(run_under_qemu(board, self_testing()), QemuStatus::disagrees, "faulted");
  }
}

TEST(Qemu, ReportsWrongOutputsAndFaults) {
  for (const char* name : {"rp2040", "esp32-c3"}) {
    expect_opinion(run_under_qemu(load_board(name), self_testing("++*in;")), QemuStatus::disagrees,
                   "wrong output");
    expect_opinion(run_under_qemu(load_board(name), self_testing("if (*in) __builtin_trap();")),
                   QemuStatus::disagrees, "faulted");
  }
}

TEST(Qemu, CatchesAnUnalignedLoadOfSeveralWords) {
  const auto sources =
      self_testing(R"(__asm volatile("ldm %0, {r2, r3}" :: "r"((char *)in + 2) : "r2", "r3");)");
  expect_opinion(run_under_qemu(load_board("nucleo-f446re"), sources), QemuStatus::disagrees, "faulted");
}

TEST(Qemu, StopsAHangAndDeclinesWhatItHasNoRoomFor) {
  const Board board = load_board("nucleo-f446re");
  expect_opinion(run_under_qemu(board, self_testing("for (;;) {}"), 0.2), QemuStatus::disagrees,
                 "did not end");
  expect_opinion(run_under_qemu(board, self_testing("", 5 << 20)), QemuStatus::unavailable, "4 MiB of RAM");
}

}  // namespace
}  // namespace motesmith

#include "target/tools.h"

#include <fmt/core.h>

#include <functional>

#include "base/error.h"
#include "base/process.h"
#include "target/emulator_program.h"
#include "target/runner/flasher.h"
#include "target/toolchain.h"

namespace motesmith {
namespace {

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

std::string ask(const std::string& program, const std::string& question) {
  const ProcessResult result = run_tool({.argv = {program, question}}, "");
  if (!result.succeeded()) throw InputError(program, result.describe(), "");
  // OpenOCD prints its version to standard error.
  return first_line(result.output.empty() ? result.errors : result.output);
}

void prove_library(const CoreKind& core) {
  Toolchain({.name = core.name, .core = core.name, .compiler_flags = core.default_flags})
      .prove_working(temporary_root());
}

ToolStatus check(const std::string& name, const std::string& remedy,
                 const std::function<std::string()>& find) {
  try {
    return {name, true, find(), ""};
  } catch (const InputError& error) {
    return {name, false, first_line(error.what()), remedy};
  }
}

ToolStatus as_optional(ToolStatus tool) {
  tool.optional = true;
  return tool;
}

ToolStatus check_qemu(const Family& family) {
  return check(family.qemu, family.qemu_remedy(), [&] { return ask(family.qemu, "--version"); });
}

ToolStatus check_flasher(const std::string& name, const std::string& program) {
  return check(name, flasher_remedy(program), [&] { return ask(program, "--version"); });
}

}  // namespace

std::vector<ToolStatus> check_tools() {
  const CoreKind &arm = core_kind("cortex-m4"), &riscv = core_kind("rv32imc");
  const auto find_compiler = [&] { return ask(arm.family.compiler, "--version"); };
  const auto find_newlib = [&] {
    prove_library(arm);
    return fs::weakly_canonical(ask(arm.family.compiler, "-print-file-name=libc_nano.a")).string();
  };
  const auto find_emulator = [] {
    return fmt::format("{} ({})", emulator_path().string(), first_line(run_emulator({"--version"}, "")));
  };
  const auto find_riscv_compiler = [&] {
    prove_library(riscv);
    return ask(riscv.family.compiler, "--version");
  };
  return {check("cross-compiler", arm.family.compiler_remedy(), find_compiler),
          check("newlib", arm.family.compiler_remedy(), find_newlib),
          check("emulator", kEmulatorRemedy, find_emulator),
          as_optional(check("RISC-V compiler", riscv.family.compiler_remedy(), find_riscv_compiler)),
          as_optional(check_qemu(arm.family)),
          as_optional(check_qemu(riscv.family)),
          as_optional(check_flasher("OpenOCD", "openocd")),
          as_optional(check_flasher("pyOCD", "pyocd"))};
}

}  // namespace motesmith

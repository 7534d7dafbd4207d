#include "target/emulator_program.h"

#include <dlfcn.h>
#include <link.h>

#include "base/error.h"
#include "base/process.h"

namespace motesmith {

// The emulator is beside the program or, for the shared library, in the bin/ beside its lib/.
fs::path emulator_path() {
  static const fs::path path = [] {
    Dl_info symbol{};
    link_map* object = nullptr;
    dladdr1(reinterpret_cast<void*>(&emulator_path), &symbol, reinterpret_cast<void**>(&object),
            RTLD_DL_LINKMAP);
    const bool is_library = object && *object->l_name != '\0';
    return is_library ? fs::weakly_canonical(object->l_name).parent_path().parent_path() / "bin"
                      : fs::read_symlink("/proc/self/exe").parent_path();
  }() / "motesmith-emulator";
  return path;
}

std::string run_emulator(std::vector<std::string> arguments, std::string input,
                         const std::stop_token& cancel) {
  // The cycle limit ends a hang, so a long workload may take as long as it needs.
  constexpr double kDay = 24 * 3600;
  arguments.insert(arguments.begin(), emulator_path());
  ProcessResult result =
      run_tool({.argv = arguments, .input = std::move(input), .time_limit_s = kDay, .cancel = cancel},
               kEmulatorRemedy);
  if (!result.succeeded()) {
    const std::string reason = result.errors.substr(0, result.errors.find('\n'));
    throw InputError(arguments[0], result.describe() + ": " + reason, kEmulatorRemedy);
  }
  return std::move(result.output);
}

}  // namespace motesmith

#include "target/compiler_flags.h"

namespace motesmith {
namespace {

// If a flag is repeated, the last one counts.
std::string flag_value(const CompilerFlags& flags, const std::string& prefix, std::string value = "") {
  for (const std::string& flag : flags) {
    if (flag.starts_with(prefix)) value = flag.substr(prefix.size());
  }
  return value;
}

// Parses a name such as "cortex-m33+nodsp" or "armv7e-m+fp". -march overrides -mcpu.
struct Processor {
  explicit Processor(const CompilerFlags& flags)
      : text(flag_value(flags, "-march=", flag_value(flags, "-mcpu="))),
        name(text.substr(0, text.find('+'))) {}

  bool has(const std::string& option) const { return (text + '+').find('+' + option) != std::string::npos; }
  // These have both the FPU and the DSP extension, unless an option takes one away.
  bool fully_equipped() const { return name == "cortex-m4" || name == "cortex-m7" || name == "cortex-m33"; }

  std::string text, name;
};

}  // namespace

bool names_processor(const CompilerFlags& flags) { return !Processor(flags).name.empty(); }

bool enables_fpu(const CompilerFlags& flags) {
  const Processor processor(flags);
  if (processor.name.starts_with("rv32")) {
    return processor.name.find_first_of("fg") < processor.name.find_first_of("_z");
  }
  if (flag_value(flags, "-mfloat-abi=", "soft") == "soft") return false;
  if (flag_value(flags, "-mfpu=", "auto") != "auto") return true;
  return (processor.fully_equipped() || processor.has("fp")) && !processor.has("nofp+");
}

bool enables_dsp(const CompilerFlags& flags) {
  const Processor processor(flags);
  return (processor.fully_equipped() || processor.name == "armv7e-m" || processor.has("dsp")) &&
         !processor.has("nodsp");
}

}  // namespace motesmith

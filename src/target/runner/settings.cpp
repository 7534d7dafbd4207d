#include "target/runner/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "base/text.h"

namespace motesmith {
namespace {

std::string needed_text(const TomlTable& runner, std::string_view key, const std::string& remedy) {
  std::string text = runner.text(key).value_or("");
  if (text.empty()) runner.fail(key, "missing", remedy);
  return text;
}

std::string read_support(const TomlTable& runner, const fs::path& folder) {
  const std::map<std::string, std::string> file_of_chip{
      {"stm32f407", "f4.c"}, {"stm32f446", "f4.c"}, {"stm32l476", "l4.c"}, {"stm32l4r5", "l4.c"}};
  const std::string remedy =
      "The path of your own .c file, with the three functions of docs/hardware.md, works too.";
  const std::string name = needed_text(runner, "support", "Name a chip, such as \"stm32f446\". " + remedy);
  if (name.ends_with(".c")) {
    const std::string path = folder / name;
    // The path goes into an #include, which has no escapes.
    if (path != printable(path) || path.find('"') != std::string::npos ||
        path.find("??") != std::string::npos) {
      runner.fail(
          "support", fmt::format("C cannot include {}", path),
          "Move the file to a path with no double quote, control character or pair of question marks.");
    }
    return fmt::format("#include \"support.h\"\n#include \"{}\"\n", path);
  }
  if (const auto chip = file_of_chip.find(name); chip != file_of_chip.end()) {
    return fmt::format("#define MOTESMITH_{}\n#include \"{}\"\n", upper_case(name), chip->second);
  }
  std::vector<std::string> chips;
  chips.reserve(file_of_chip.size());
  for (const auto& [chip, file] : file_of_chip) chips.push_back(chip);
  runner.fail("support", fmt::format("unknown chip \"{}\"", name), suggest(name, chips) + " " + remedy);
}

// The serial number is checked because it becomes a word of Tcl.
std::string read_probe(const TomlTable& runner) {
  std::string probe = runner.text("probe").value_or("");
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) || c == '-' || c == '_' || c == ':'; };
  if (!std::ranges::all_of(probe, is_plain)) {
    runner.fail("probe", "not a serial number",
                "Give the letters and digits in the port's name under /dev/serial/by-id.");
  }
  return probe;
}

uint32_t read_origin(const TomlTable& runner, std::string_view key, uint32_t usual) {
  const int64_t origin = runner.integer(key, 0, 0xDFFFFFFF).value_or(usual);
  if (origin % 256 != 0)
    runner.fail(key, "not a multiple of 256", "Give the memory's first address, such as 0x20000000.");
  return static_cast<uint32_t>(origin);
}

}  // namespace

std::optional<RunnerSettings> read_runner(const TomlTable& board_file, const fs::path& folder) {
  if (!board_file.find("runner")) return std::nullopt;
  const TomlTable runner =
      board_file.table("runner", {"flasher", "config", "commands", "target", "probe", "port", "baud",
                                  "support", "flash_origin", "ram_origin", "ram"});
  RunnerSettings settings{
      .flasher = runner.one_of("flasher", {"openocd", "pyocd"}).value_or("openocd"),
      .config = runner.texts("config").value_or(std::vector<std::string>{}),
      .commands = runner.texts("commands").value_or(std::vector<std::string>{}),
      .target = runner.text("target").value_or(""),
      .probe = read_probe(runner),
      .folder = folder,
      .port = folder / needed_text(runner, "port", "Give the board's serial port, such as \"/dev/ttyACM0\"."),
      .baud = static_cast<int>(runner.integer("baud", 9600, 921600).value_or(115200)),
      .support_code = read_support(runner, folder),
      .flash_origin = read_origin(runner, "flash_origin", 0x08000000),
      .ram_origin = read_origin(runner, "ram_origin", 0x20000000),
      .ram_bytes = runner.bytes("ram")};
  if (settings.flasher == "openocd" && settings.config.empty()) {
    runner.fail("config", "missing", R"(List OpenOCD's scripts, such as ["board/st_nucleo_f4.cfg"].)");
  }
  if (settings.flasher == "pyocd" && settings.target.empty()) {
    runner.fail("target", "missing", "Give the chip's name from `pyocd list --targets`.");
  }
  return settings;
}

}  // namespace motesmith

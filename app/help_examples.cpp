#include "app/help_examples.h"

#include <string_view>

namespace motesmith {
namespace {

// A command's help shows the first two examples that start with its words, so the order matters.
constexpr std::string_view kExamples[] = {
    "motesmith search recordings --board nucleo-f446re --ram 16KiB --time 2m --out run",
    "motesmith export run --format cmake --name gestures --out firmware/gestures",
    "motesmith search task.toml --trials 200 --out run",
    "motesmith export run --trial 12 --format arduino --out Arduino/libraries/model",
    "motesmith init recordings --board nrf52840",
    "motesmith inspect recordings",
    "motesmith inspect task.toml --data more_recordings --json",
    "motesmith tune space.toml --trials 50 --out tuning -- python3 train.py",
    "motesmith show run",
    "motesmith predict run walk.csv",
    "motesmith predict run new_recordings --on emulator --json",
    "motesmith retune task.toml run",
    "motesmith cross-validate task.toml run",
    "motesmith compile model.tflite --board nucleo-l4r5zi --out model",
    "motesmith compile model.tflite --board nrf52840 --ram 64KiB --format zephyr --out model",
    "motesmith track det.txt",
    "motesmith score-tracks gt.txt tracks.txt",
    "motesmith energy collect task.toml --rows 500 --out rows.jsonl",
    "motesmith energy train rows.jsonl --out board.estimator",
    "motesmith energy collect --board bench.toml --on board --guided --time 8h --out rows.jsonl",
    "motesmith energy predict model.tflite --board nucleo-l476rg --estimator board.estimator",
    "motesmith energy measure trace.csv --volts 3.3",
    "motesmith boards",
    "motesmith doctor",
    "motesmith completion bash > ~/.local/share/bash-completion/completions/motesmith",
    "motesmith completion fish > ~/.config/fish/completions/motesmith.fish"};

}  // namespace

void add_examples(CLI::App& command, const std::string& words) {
  std::string footer = command.get_footer();
  footer += footer.empty() ? "Examples:" : "\n\nExamples:";
  int shown = 0;
  for (const std::string_view example : kExamples) {
    if ((example == words || example.starts_with(words + " ")) && shown++ < 2)
      footer.append("\n  ").append(example);
  }
  command.footer(footer);
  for (CLI::App* below : command.get_subcommands({})) add_examples(*below, words + " " + below->get_name());
}

}  // namespace motesmith

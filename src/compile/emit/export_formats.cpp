#include "compile/emit/export_formats.h"

#include <fmt/format.h>

#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "compile/emit/export_readme.h"

// Of users' text, only the model's name reaches these templates, and check_model_name has made it an
// identifier.
namespace motesmith {
namespace {

using namespace fmt::literals;

constexpr const char* kCMakeLists = R"(# {mark}
cmake_minimum_required(VERSION 3.13)
project(motesmith_{name} LANGUAGES C)

add_library(motesmith_{name} STATIC
{sources})
add_library(motesmith::{name} ALIAS motesmith_{name})
target_include_directories(motesmith_{name} PUBLIC "${{CMAKE_CURRENT_SOURCE_DIR}}")
target_compile_features(motesmith_{name} PRIVATE c_std_99)

# The costs in README.md are for -O2. Any level that the project chooses takes its place.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_C_FLAGS MATCHES "(^| )-O"
   AND CMAKE_C_COMPILER_ID MATCHES "^(GNU|Clang|AppleClang|ARMClang)$")
  target_compile_options(motesmith_{name} BEFORE PRIVATE -O2)
endif()
)";

constexpr const char* kCMakeInstructions = R"(Add this folder to your project, and link its library:

```cmake
add_subdirectory(path/to/this/folder {name})
target_link_libraries(firmware PRIVATE motesmith::{name})
```
)";

// The format demands an address, and a model has none but its licence's.
constexpr const char* kArduinoProperties = R"(# {mark}
name={name}
version=1.0.0
author=Motesmith
maintainer=Motesmith
sentence=A trained model as C, with no heap and no dependencies.
paragraph=It needs a 32-bit core. README.md has its costs and its input.
category=Data Processing
url=https://spdx.org/licenses/0BSD.html
architectures=apollo3,esp32,mbed,mbed_giga,mbed_nano,mbed_nicla,mbed_opta,mbed_portenta,mbed_rp2040,nrf52,renesas_portenta,renesas_uno,rp2040,sam,samd,silabs,stm32,zephyr
includes={name}.h
)";

constexpr const char* kArduinoSketch = R"(// {mark}
#include <{name}.h>

{example}
static unsigned long last_us;

void setup() {{
  Serial.begin(115200);
  while (!Serial && millis() < 3000) {{
  }}
  Serial.println({name}_self_test(workspace) == 0 ? "self-test passed" : "self-test FAILED");
{reset}  last_us = micros();
}}

void loop() {{
  if (micros() - last_us < PERIOD_US) return;
  last_us += PERIOD_US;
  const {name}_output_t *result = advance();
  if (!result) return;
  for (int i = 0; i < {result_count}; ++i) {{
    Serial.print({label});
    Serial.print("=");
    Serial.print((double)result[i], 3);
    Serial.print(" ");
  }}
  Serial.println();
}}
)";

constexpr const char* kArduinoInstructions =
    R"(Put this folder in your sketchbook's `libraries` folder, and open File > Examples > {name} > {name}_demo. It needs a
32-bit board, so not an AVR.
)";

constexpr const char* kZephyrModule = R"(# {mark}
name: motesmith_{name}
build:
  cmake: zephyr
  kconfig: zephyr/Kconfig
samples:
  - samples
)";

constexpr const char* kZephyrKconfig = R"(# {mark}
config MOTESMITH_{NAME}
	bool "The Motesmith model {name}"
	help
	  Builds the model, and puts {name}.h on the include path. It runs on
	  the stack of the thread that calls it.
)";

constexpr const char* kZephyrLibrary = R"(# {mark}
if(NOT CONFIG_MOTESMITH_{NAME})
  return()
endif()

set(sources
{sources})
list(TRANSFORM sources PREPEND "${{ZEPHYR_CURRENT_MODULE_DIR}}/")
zephyr_include_directories("${{ZEPHYR_CURRENT_MODULE_DIR}}/src")
zephyr_library_named(motesmith_{name})
zephyr_library_sources(${{sources}})
)";

constexpr const char* kZephyrSampleLists = R"(# {mark}
cmake_minimum_required(VERSION 3.20)
get_filename_component(module "${{CMAKE_CURRENT_SOURCE_DIR}}/../.." ABSOLUTE)
list(APPEND EXTRA_ZEPHYR_MODULES "${{module}}")
find_package(Zephyr REQUIRED HINTS $ENV{{ZEPHYR_BASE}})
project({name}_demo)

target_sources(app PRIVATE src/main.c)
)";

constexpr const char* kZephyrSampleSettings = R"(# {mark}
CONFIG_MOTESMITH_{NAME}=y
CONFIG_MAIN_STACK_SIZE=4096
CONFIG_CBPRINTF_FP_SUPPORT=y
)";

constexpr const char* kZephyrSampleTest = R"(# {mark}
sample:
  name: {name}_demo
tests:
  sample.motesmith.{name}:
    harness: console
    harness_config:
      type: one_line
      regex:
        - "self-test passed"
)";

constexpr const char* kZephyrSample = R"(/* {mark} */
#include <zephyr/kernel.h>
#include <zephyr/sys/printk.h>

#include "{name}.h"

{example}
K_TIMER_DEFINE(pace, NULL, NULL);

int main(void) {{
  printk("self-test %s\n", {name}_self_test(workspace) == 0 ? "passed" : "FAILED");
{reset}  k_timer_start(&pace, K_USEC(PERIOD_US), K_USEC(PERIOD_US));
  for (;;) {{
    k_timer_status_sync(&pace);
    const {name}_output_t *result = advance();
    if (!result) continue;
    for (int i = 0; i < {result_count}; ++i) printk("%s=%.3f ", {label}, (double)result[i]);
    printk("\n");
  }}
}}
)";

constexpr const char* kZephyrInstructions =
    R"(Add this folder to `EXTRA_ZEPHYR_MODULES` or to your west manifest, and put `CONFIG_MOTESMITH_{NAME}=y` in `prj.conf`.
Add `CONFIG_FPU=y` if the core has one. `west build -b BOARD samples/{name}_demo` builds the sample.
)";

// What the sketch and the sample share.
constexpr const char* kExampleCore = R"(/* {pacing} */
#define PERIOD_US {period_us}UL

static uint64_t workspace[{NAME}_WORKSPACE_BYTES / 8];
{statics}
/* Put your sensor's readings here. README.md gives their order and their units. */
static void sense({name}_input_t *values) {{
  for (long i = 0; i < {count}; ++i) values[i] = 0;
}}

static const {name}_output_t *advance(void) {{
{steps}}}
)";

std::string example_core(const Executable& executable, const ExportOptions& options) {
  const std::string &name = options.name, count = input_count_macro(executable, options);
  const bool streams = executable.has(kPushEntry), is_paced = streams && options.rate_hz > 0;
  const std::string statics =
      streams ? fmt::format("static {0}_state_t state;\nstatic {0}_input_t sample[{1}];\n", name, count) : "";
  const std::string steps =
      streams ? fmt::format("  sense(sample);\n  return {}_push(&state, workspace, sample);\n", name)
              : fmt::format("  sense({0}_input(workspace));\n  return {0}_run(workspace);\n", name);
  const char* pacing = is_paced
                           ? "Of the training data. If a run takes longer, read the sensor through its FIFO."
                           : "The data gave no rate, so choose your own.";
  return fmt::format(fmt::runtime(kExampleCore), "name"_a = name, "NAME"_a = upper_case(name),
                     "pacing"_a = pacing, "statics"_a = statics, "count"_a = count, "steps"_a = steps,
                     "period_us"_a = is_paced ? std::llround(1e6 / options.rate_hz) : 100'000);
}

}  // namespace

std::vector<std::string> ExportFormat::file_names(const std::string& model) const {
  std::vector<std::string> names(files.size());
  std::ranges::transform(files, names.begin(), [&](const TextFile& file) {
    return fmt::format(fmt::runtime(file.name), "name"_a = model);
  });
  return names;
}

const std::vector<ExportFormat>& all_export_formats() {
  static const std::vector<ExportFormat> formats{
      {"c", "", {}, "Compile every `.c` file in this folder, as C99 or later.\n"},
      {"cmake", "", {{"CMakeLists.txt", kCMakeLists}}, kCMakeInstructions},
      {"arduino",
       "src/",
       {{"library.properties", kArduinoProperties}, {"examples/{name}_demo/{name}_demo.ino", kArduinoSketch}},
       kArduinoInstructions},
      {"zephyr",
       "src/",
       {{"zephyr/module.yml", kZephyrModule},
        {"zephyr/Kconfig", kZephyrKconfig},
        {"zephyr/CMakeLists.txt", kZephyrLibrary},
        {"samples/{name}_demo/CMakeLists.txt", kZephyrSampleLists},
        {"samples/{name}_demo/prj.conf", kZephyrSampleSettings},
        {"samples/{name}_demo/sample.yaml", kZephyrSampleTest},
        {"samples/{name}_demo/src/main.c", kZephyrSample}},
       kZephyrInstructions}};
  return formats;
}

std::vector<std::string> export_format_names() {
  std::vector<std::string> names(all_export_formats().size());
  std::ranges::transform(all_export_formats(), names.begin(), &ExportFormat::name);
  return names;
}

const ExportFormat& export_format(const std::string& format, const std::string& model,
                                  const std::vector<std::string>& others) {
  const auto found = std::ranges::find(all_export_formats(), format, &ExportFormat::name);
  if (found == all_export_formats().end()) {
    std::vector<std::string> known = export_format_names();
    known.insert(known.end(), others.begin(), others.end());
    throw InputError("--format", fmt::format("this command cannot write \"{}\"", format),
                     suggest(format, known));
  }
  if (format == "arduino" && lower_case(model) == "arduino")
    throw InputError("--name", model + ".h would hide the Arduino core's header", "Use another name.");
  return *found;
}

std::vector<TextFile> laid_out(std::vector<TextFile> sources, const Executable& executable,
                               const ExportOptions& options) {
  const std::string &name = options.name, prefix = upper_case(name);
  const ExportFormat& format = export_format(options.format, name);
  std::string source_lines;
  for (TextFile& file : sources) {
    file.name.insert(0, format.source_folder);
    if (file.name.ends_with(".c")) source_lines += "  " + file.name + "\n";
  }
  const std::string mark =
      fmt::format("{}{}. The next export replaces it, unless you edit it.", kOwnerMark, name);
  const std::string example = example_core(executable, options);
  const std::string reset = executable.has(kPushEntry) ? fmt::format("  {}_reset(&state);\n", name) : "";
  const std::string result_count = result_count_macro(executable, options);
  const std::string label =
      options.labels.empty() || executable.has(kFollowEntry) ? "\"result\"" : name + "_labels[i]";
  const auto filled = [&](const std::string& text) {
    return fmt::format(fmt::runtime(text), "name"_a = name, "NAME"_a = prefix, "mark"_a = mark,
                       "sources"_a = source_lines, "example"_a = example, "reset"_a = reset,
                       "result_count"_a = result_count, "label"_a = label);
  };
  sources.reserve(sources.size() + format.files.size() + 1);
  for (const TextFile& file : format.files) sources.push_back({filled(file.name), filled(file.text)});
  sources.push_back(
      {kReadmeName, fmt::format("<!-- {} -->\n{}", mark,
                                export_readme(executable, options, filled(format.instructions)))});
  return sources;
}

}  // namespace motesmith

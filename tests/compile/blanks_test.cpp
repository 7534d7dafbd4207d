// A candidate is built with its large arrays blank. That must measure as the export does.
#include "compile/emit/c_export.h"
#include "graphs.h"
#include "target/device.h"

namespace motesmith {
namespace {

void expect_the_exports_measurement(Device& device, const Graph& graph, const Floats& window) {
  const Program program{{{kRunEntry, graph}}};
  Workload workload{{to_bytes(window)}};
  const Measurement whole = device.measure(export_c(program, {}), workload);
  const std::vector<TextFile> sources = export_c(program, {}, &workload.blanks);
  const Measurement filled = device.measure(sources, workload);
  ASSERT_EQ(filled.outcome, Outcome::ran) << filled.detail;
  EXPECT_GE(workload.blanks.size(), 3);
  EXPECT_EQ(filled.window_outputs, whole.window_outputs);
  EXPECT_EQ(filled.flash_bytes, whole.flash_bytes);
  EXPECT_EQ(filled.cycles, whole.cycles);
  EXPECT_NE(device.measure(sources, {workload.windows}).window_outputs, whole.window_outputs);
}

TEST(Blanks, GiveTheExportsOutputsFlashAndCycles) {
  const Value x = ops::input("x", floats({24}));
  Value y = x;
  for (int layer = 0; layer < 3; ++layer) y = ops::dense(y, drawn({24, 24}, layer), drawn({24}, 9 + layer));
  const Floats window = noise(24, 1);
  for (const char* board : {"nucleo-f446re", "rp2040", "esp32-c3"}) {
    const auto device = open_emulator(load_board(board), fs::temp_directory_path());
    expect_the_exports_measurement(*device, {{x}, {y}}, window);
    expect_the_exports_measurement(*device, calibrated_on({{x}, {y}}, window), window);
  }
}

}  // namespace
}  // namespace motesmith

#include <gmock/gmock.h>

#include "base/cancel.h"
#include "target/serial_port.h"
#include "tests/target/meter_simulators.h"

namespace motesmith {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr MeterLoad kDrivenLoad{.inference_s = 3.21e-3, .gap_s = 6e-3, .noise_w = 2e-4};

void expect_driven_energy(const MeteredEnergy& energy, const MeterLoad& load = kDrivenLoad) {
  EXPECT_NEAR(energy.microjoules, load.microjoules(), 0.015 * load.microjoules());
  EXPECT_NEAR(energy.idle_mw, 1e3 * load.idle_w, 0.1);
  EXPECT_GE(energy.inferences, 10);
}

template <class Firmware>
class SerialMeter : public testing::Test {
 protected:
  static std::unique_ptr<Meter> open(const MeterOnTerminal<Firmware>& device,
                                     const std::string& settings = "") {
    return device.open_meter(settings + (std::is_same_v<Firmware, Ppk2Firmware> ? "\nmode = 'source'" : ""));
  }
};
using MeterFirmwares = testing::Types<Ppk2Firmware, LpmFirmware>;
TYPED_TEST_SUITE(SerialMeter, MeterFirmwares, );

TYPED_TEST(SerialMeter, FindsTheTrueEnergyAgainAndAgain) {
  MeterOnTerminal<TypeParam> device(kDrivenLoad);
  const auto meter = this->open(device);
  for (int i = 0; i < 2; ++i) {
    const MeteredEnergy energy = meter->measure(device.board(), kDrivenLoad.inference_s, {});
    expect_driven_energy(energy);
    EXPECT_EQ(energy.inferences, 20);
    EXPECT_FALSE(device.firmware().is_streaming);
  }
}

TYPED_TEST(SerialMeter, LeavesOutInferencesThatLostBytes) {
  MeterOnTerminal<TypeParam> device(kDrivenLoad, {}, 12);
  int asked = 0;
  const auto run = [&](int count) { device.board()(count), asked += count; };
  const MeterLoad& load = kDrivenLoad;
  const MeteredEnergy energy =
      this->open(device, "precision = 1e-6\nmax_time = '2s'")->measure(run, load.inference_s, {});
  expect_driven_energy(energy);
  EXPECT_LT(energy.inferences, asked);
}

TYPED_TEST(SerialMeter, TakesOverAMeterThatWasLeftStreaming) {
  MeterOnTerminal<TypeParam> device(kDrivenLoad, {.is_streaming = true});
  expect_driven_energy(this->open(device)->measure(device.board(), kDrivenLoad.inference_s, {}));
}

TYPED_TEST(SerialMeter, PassesOnTheBoardsFailureAndStops) {
  MeterOnTerminal<TypeParam> device(kDrivenLoad);
  const auto meter = this->open(device);
  EXPECT_THROW(meter->measure([](int) { throw std::domain_error("fault"); }, 1e-3, {}), std::domain_error);
  EXPECT_FALSE(device.firmware().is_streaming);
  expect_driven_energy(meter->measure(device.board(), kDrivenLoad.inference_s, {}));
}

TYPED_TEST(SerialMeter, StopsWhenCancelled) {
  MeterOnTerminal<TypeParam> device(kDrivenLoad);
  std::stop_source cancel;
  EXPECT_THROW(this->open(device)->measure([&](int) { cancel.request_stop(); }, 1e-3, cancel.get_token()),
               Cancelled);
  EXPECT_FALSE(device.firmware().is_streaming);
}

TYPED_TEST(SerialMeter, IsUnpluggedEvenIfTheBoardFailsWithIt) {
  MeterOnTerminal<TypeParam> device(kDrivenLoad);
  const auto meter = this->open(device);
  const auto lose_power = [&](int) {
    device.unplug();
    throw std::domain_error("no answer");
  };
  EXPECT_THROW(meter->measure(lose_power, 1e-3, {}), Disconnected);
  EXPECT_THROW(meter->measure([](int) {}, 1e-3, {}), Disconnected);
}

TYPED_TEST(SerialMeter, IsUnpluggedWhenSilent) {
  MeterOnTerminal<TypeParam> device(kDrivenLoad);
  const std::string brief = "timeout = '200ms'";
  const auto measure_frozen = [&] {
    const auto meter = this->open(device, brief);
    device.freeze();
    meter->measure([](int) {}, 1e-3, {});
  };
  EXPECT_THROW(measure_frozen(), Disconnected);
  device.freeze();
  EXPECT_THROW(this->open(device, brief), Disconnected);
}

TYPED_TEST(SerialMeter, SaysWhenTheMarkerIsNotWired) {
  MeterOnTerminal<TypeParam> device(kDrivenLoad);
  EXPECT_THAT([&] { this->open(device)->measure([](int) {}, 1e-3, {}); },
              ThrowsMessage<InputError>(HasSubstr("20 inferences ran, but the marker rose 0 times")));
}

TEST(Ppk2Meter, SetsItsModeVoltageAndInput) {
  for (const int mode : {1, 2}) {
    MeterOnTerminal<Ppk2Firmware> device(kDrivenLoad, {.marker_input = 7});
    const auto meter =
        device.open_meter(fmt::format("marker_input = 7\nmode = '{}'", mode == 1 ? "ampere" : "source"));
    expect_driven_energy(meter->measure(device.board(), kDrivenLoad.inference_s, {}));
    EXPECT_EQ(device.firmware().mode, mode);
    EXPECT_EQ(device.firmware().millivolts, 3000);
  }
}

TEST(Ppk2Meter, CalibratesEveryRangeAndIgnoresTheirRinging) {
  for (const double busy_w : {1e-4, 1e-3, 1e-2, 1e-1, 1.0}) {
    const MeterLoad load{
        .idle_w = 3e-5, .busy_w = busy_w, .inference_s = 4e-3, .gap_s = 1e-3, .tail_s = 1e-7};
    MeterOnTerminal<Ppk2Firmware> device(load);
    expect_driven_energy(device.open_meter("mode = 'source'")->measure(device.board(), load.inference_s, {}),
                         load);
  }
}

TEST(LpmMeter, CopesWithEitherEdgeOrBoth) {
  for (const double inference_s : {7e-5, 5e-4, 2e-2}) {
    for (const int edges : {1, 2, 3}) {
      SCOPED_TRACE(fmt::format("{} s, edges {}", inference_s, edges));
      const MeterLoad load{.inference_s = inference_s, .gap_s = 5e-3};
      MeterOnTerminal<LpmFirmware> device(load, {.reports_rises = edges != 1, .reports_falls = edges != 2});
      // Our idea of the board's clock is 1% off.
      expect_driven_energy(device.open_meter()->measure(device.board(), 0.99 * inference_s, {}), load);
    }
  }
}

TEST(LpmMeter, PowersTheBoardAndGivesBackControl) {
  MeterOnTerminal<LpmFirmware> device(kDrivenLoad);
  device.open_meter().reset();
  EXPECT_THAT(device.firmware().commands, testing::IsSupersetOf({"volt 3000m", "pwr on nostatus", "hrc"}));
}

TEST(LpmMeter, StartsAfreshAfterAnOverflow) {
  MeterOnTerminal<LpmFirmware> device(kDrivenLoad,
                                      {.stream_error = "error: Tx buffer overflow", .error_sample = 150});
  expect_driven_energy(device.open_meter()->measure(device.board(), kDrivenLoad.inference_s, {}));
}

TEST(LpmMeter, QuotesTheMetersErrors) {
  MeterOnTerminal<LpmFirmware> shorted(kDrivenLoad,
                                       {.stream_error = "error: overcurrent", .error_sample = 150});
  EXPECT_THAT([&] { shorted.open_meter()->measure(shorted.board(), 1e-3, {}); },
              ThrowsMessage<InputError>(HasSubstr("overcurrent")));
  const MeterOnTerminal<LpmFirmware> old(kDrivenLoad, {.refused = "eventsrc d7 fal"});
  EXPECT_THAT([&] { old.open_meter(); }, ThrowsMessage<InputError>(HasSubstr("refused \"eventsrc d7 fal\"")));
}

TEST(MeterSettings, OpenNothingUntilAsked) {
  const toml::table no_meter;
  EXPECT_FALSE(read_meter(TomlTable(no_meter, "", {"meter"}), {}));
  const TemporaryFolder folder;
  const MeterOpener open = meter_from("kind = 'lpm01a'\nvolts = 3.3\nport = 'absent'", folder.path());
  EXPECT_THAT(open, ThrowsMessage<Disconnected>(HasSubstr(folder.path() / "absent")));
}

TEST(MeterSettings, TheManualsExamplesAreValid) {
  const std::string manual = read_file(MOTESMITH_SOURCE_DIR "/docs/hardware.md"),
                    fence = "```toml\n[meter]\n";
  int examples = 0;
  for (size_t at = 0; (at = manual.find(fence, at)) != std::string::npos; ++examples) {
    at += fence.size();
    EXPECT_TRUE(meter_from(manual.substr(at, manual.find("```", at) - at)));
  }
  EXPECT_EQ(examples, 3);
}

TEST(MeterSettings, MistakesNameTheirLine) {
  const std::string lpm = "kind = 'lpm01a'\nport = 'p'\n", csv = "kind = 'csv'\ncommand = ['r', '{file}']\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "board.toml:1: meter.kind: missing"},
      {"kind = 'ppk'", "Did you mean \"ppk2\"?"},
      {"kind = 'ppk2'", "meter.port: missing"},
      {"kind = 'ppk2'\nport = 'p'\nvolts = 3", "meter.mode: missing"},
      {lpm, "meter.volts: missing"},
      {lpm + "volts = 3300", "board.toml:4: meter.volts: 3300 is out of this meter's range"},
      {lpm + "volts = 3\nmode = 'source'", "board.toml:5: meter.mode: unknown key"},
      {lpm + "volts = 3\nprecision = 2", "Write 0.01 for 1%"},
      {"kind = 'csv'\nfile = 'old.csv'", "meter.command: missing"},
      {"kind = 'csv'\ncommand = ['r']", "not told where to save"},
      {csv + "current_unit = 'mV'", "board.toml:4: meter.current_unit: unknown unit"},
      {csv + "volts = 3\nvoltage_column = 'v'", "given together with meter.volts"}};
  for (const auto& mistake : cases) {
    EXPECT_THAT([&] { meter_from(mistake.first); }, ThrowsMessage<InputError>(HasSubstr(mistake.second)));
  }
}

}  // namespace
}  // namespace motesmith

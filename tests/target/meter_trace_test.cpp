#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/cancel.h"
#include "base/error.h"
#include "target/meters/trace_file.h"
#include "target/serial_port.h"
#include "tests/target/meter_load.h"

namespace motesmith {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr MeterLoad kTracedLoad;
constexpr const char* kPlainTraceHeader = "time (s),current (mA),marker\n";
constexpr const char* kPlainTraceRow = "{s:.4f},{ma:.4f},{mark}\n";

// At 3 V.
std::string trace_text(std::string text, const std::string& row, int count = 6,
                       const MeterLoad& load = kTracedLoad) {
  const PowerTrace trace = LoadSimulator(load, 1).record(count, 1e-4);
  Random random(1);
  double s = 0;
  for (const PowerSample& sample : trace.samples) {
    const double a = sample.watts / 3.0;
    const int mark = sample.marked;
    text +=
        fmt::format(fmt::runtime(row), fmt::arg("s", s), fmt::arg("ms", 1e3 * s), fmt::arg("a", a),
                    fmt::arg("ma", 1e3 * a), fmt::arg("ua", 1e6 * a), fmt::arg("mark", mark),
                    fmt::arg("truth", sample.marked), fmt::arg("probe", 3.3 * mark + 0.1 * random.normal()));
    s += trace.step_s;
  }
  return text;
}

std::string plain_trace() { return trace_text(kPlainTraceHeader, kPlainTraceRow); }

// Replaces the line for this time. That of 0.0050 s is line 52, within the first inference.
std::string with_trace_line(const std::string& time, const std::string& line) {
  std::string text = plain_trace();
  const size_t at = text.find("\n" + time) + 1;
  return text.replace(at, text.find('\n', at) + 1 - at, line);
}

MeteredEnergy measure_trace_text(const std::string& text, const TraceFormat& format = {.volts = 3}) {
  const TemporaryFolder folder;
  write_file(folder.path() / "trace.csv", text);
  return measure_trace_file(folder.path() / "trace.csv", format);
}

void expect_traced_energy(const MeteredEnergy& energy, int inferences) {
  EXPECT_NEAR(energy.microjoules, kTracedLoad.microjoules(), 0.01);
  EXPECT_NEAR(energy.idle_mw, 3, 0.001);
  EXPECT_EQ(energy.inferences, inferences);
}

TEST(TraceFile, ReadsWhatInstrumentsExport) {
  struct Export {
    std::string header, row;
    TraceFormat format{.volts = 3};
  };
  const std::vector<Export> exports{
      {kPlainTraceHeader, kPlainTraceRow},
      {"time_s,current_m_a,marker\n", kPlainTraceRow},
      {"Seconds,Current (milliamps),Marker\n", kPlainTraceRow},
      {"Timestamp(ms),Current(uA),D0-D7\n", "{ms:g},{ua:.3f},{mark}0100000\n"},
      {"Timestamp(ms),Current(uA),D0-D7\n", "{ms:g},{ua:.3f},{mark}0\n", {.volts = 3, .marker_column = "D6"}},
      {"Timestamp(ms),Current(uA),D0-D7,D0,D1\n", "{ms:g},{ua:.3f},{mark}1000000,{mark},1\n"},
      {"# time,JS220-001234.i,JS220-001234.v,JS220-001234.0\n",
       "{s:g},{a:g},3.0,{mark}\n",
       {.marker_column = "4"}},
      {"Timestamp (S),Arc Main Current (A),Arc Main Voltage (V),Arc GPI 1\n", "{s:g},{a:g},3,{truth}\n", {}},
      {"Time,Channel A,Channel B\n(ms),(mV),(V)\n\n",
       "{ms:g},{ma:g},{probe:g}\n",
       {.volts = 6, .shunt_ohms = 2, .current_column = "channel a", .marker_column = "Channel B"}},
      {"Time,I,Vdd,Trigger\ns,µA,mV,V\n", "{s:g},{ua:g},3000,{probe:g}\n", {}},
      {"\xEF\xBB\xBF"
       "Run 2\r\n\r\nMarker;Current [µA];t_ms\r\n",
       "{mark};{ua:.0f},0;{ms:g}\r\n"},
      {"time\tcurrent_a\tmarker\n", "2026-01-05T09:30:{s:07.4f}\t{a:e}\t{mark}\n"},
      {"",
       "{ma:g} {mark}\n",
       {.volts = 3, .rate_hz = 1e4, .current_column = "1", .marker_column = "2", .current_unit = "mA"}}};
  for (const Export& file : exports) {
    SCOPED_TRACE(file.header);
    expect_traced_energy(measure_trace_text(trace_text(file.header, file.row), file.format), 6);
  }
}

TEST(TraceFile, AMissingSampleCostsItsInferenceOnly) {
  for (const char* line : {"", "0.0050,,1\n", "0.0050,NaN,1\n", "0.0050,9.9e37,1\n", "0.0050,11,X\n"}) {
    SCOPED_TRACE(line);
    expect_traced_energy(measure_trace_text(with_trace_line("0.0050", line)), 5);
  }
  expect_traced_energy(measure_trace_text(plain_trace() + "0.9"), 6);
}

TEST(TraceFile, NamesThePlaceAndTheSettingThatDecides) {
  const auto expect_message = [](const std::string& text, const TraceFormat& format, const char* place,
                                 const char* remedy) {
    EXPECT_THAT([&] { measure_trace_text(text, format); },
                ThrowsMessage<InputError>(testing::AllOf(HasSubstr(place), HasSubstr(remedy))));
  };
  const auto headed = [](const char* header) { return trace_text(header, kPlainTraceRow); };
  const TraceFormat volts{.volts = 3};
  expect_message(headed("time (s),current,marker\n"), volts, "trace.csv:1:", "--current-unit");
  expect_message(headed("time,current (mA),marker\n"), {.volts = 3, .set_by_flags = false},
                 ":1:", "meter.time_unit");
  expect_message(headed("time (s),current (mV),marker\n"), volts, ":1:", "--shunt-ohms");
  expect_message(headed("time (s),current (mA),pin\n"), volts, ":1:", "--marker-column");
  expect_message(headed("time (s),a (mA),b (mA)\n"), volts, "both look right", "--current-column");
  expect_message(headed("n,current (mA),marker\n"), volts, ":1:", "--rate-hz");
  expect_message(plain_trace(), {}, ":1:", "--volts");
  expect_message(plain_trace(), {.volts = -3}, "--volts", "positive");
  expect_message(plain_trace(), {.volts = 3300}, "3300 V", "in volts");
  expect_message(plain_trace(), {.volts = 3, .marker_column = "markr"}, ":1:", "Did you mean \"marker\"?");
  expect_message(with_trace_line("0.0050", "0.0050,11 mA,1\n"), volts, "trace.csv:52:", "not a number");
  expect_message(with_trace_line("0.0050", "0.0050,11\n"), volts, "trace.csv:52:", "2 values");
  expect_message(with_trace_line("0.0050", "0.0049,11,1\n"), volts, "trace.csv:52:", "--rate-hz");
  expect_message(kPlainTraceHeader, volts, "trace.csv", "no samples");
  expect_message(trace_text(kPlainTraceHeader, "{s:g},{ma:g},0\n"), volts, "0 whole inferences",
                 "marker pin");
}

class CsvMeter : public testing::Test {
 protected:
  static constexpr const char* kAwaitBoard = "until [ -e ran.csv ]; do sleep 0.01; done; ";

  std::unique_ptr<Meter> open(const std::string& script,
                              const std::string& settings = "start_delay = '10ms'") const {
    return meter_from(
        fmt::format(
            "kind = 'csv'\nvolts = 3\ncommand = ['sh', '-c', '{}', 'sh', '{{file}}', '{{seconds}}']\n{}",
            script, settings),
        folder_.path())();
  }

  MeteredEnergy measure(const std::string& script,
                        const std::string& settings = "start_delay = '10ms'") const {
    const auto run = [&](int count) {
      write_file(folder_.path() / "ran.csv", trace_text(kPlainTraceHeader, kPlainTraceRow, count));
    };
    return open(script, settings)->measure(run, kTracedLoad.inference_s, {});
  }

  TemporaryFolder folder_;
};

TEST_F(CsvMeter, RecordsWhileTheInferencesRun) {
  const std::string await = kAwaitBoard;
  expect_traced_energy(measure(await + R"([ "$2" -ge 1 ] && mv ran.csv "$1")"), 20);
  expect_traced_energy(measure(await + "mv ran.csv kept.csv", "start_delay = '10ms'\nfile = 'kept.csv'"), 20);
}

TEST_F(CsvMeter, NeverPricesAnOldTrace) {
  write_file(folder_.path() / "old.csv", plain_trace());
  EXPECT_THAT([&] { measure(R"(cp old.csv "$1")", "start_delay = '60s'"); },
              ThrowsMessage<InputError>(HasSubstr("ended before the inferences began")));
  EXPECT_THAT([&] { measure(kAwaitBoard, "start_delay = '10ms'\nfile = 'old.csv'"); },
              ThrowsMessage<InputError>(testing::ContainsRegex("did not write a new .*old.csv")));
  EXPECT_EQ(read_file(folder_.path() / "old.csv"), plain_trace());
}

TEST_F(CsvMeter, TellsABrokenCommandFromAnAbsentInstrument) {
  EXPECT_THAT([&] { measure("echo no such flag >&2; exit 2"); },
              ThrowsMessage<InputError>(
                  HasSubstr("board.toml:4: meter.command: sh exited with status 2: no such flag")));
  EXPECT_THROW(measure("exit 75"), Disconnected);
}

TEST_F(CsvMeter, EndsItsCommandOnAFailureOrWhenCancelled) {
  const auto meter = open("sleep 1000");
  EXPECT_THROW(meter->measure([](int) { throw std::domain_error("fault"); }, 1e-3, {}), std::domain_error);
  std::stop_source cancel;
  EXPECT_THROW(meter->measure([&](int) { cancel.request_stop(); }, 1e-3, cancel.get_token()), Cancelled);
}

}  // namespace
}  // namespace motesmith

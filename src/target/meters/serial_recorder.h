#pragma once

#include "target/meters/recorder.h"
#include "target/serial_port.h"

namespace motesmith {

struct SerialMeterSettings {
  fs::path port;
  double volts = 0;
  double timeout_s = 5;
};

// Reads the keys port, volts and timeout.
SerialMeterSettings read_serial_meter(const TomlTable& meter, const fs::path& folder, double lowest_volts,
                                      double highest_volts);

// A meter that streams samples over a serial port. A thread reads them while the inferences run.
class SerialRecorder : public Recorder {
 public:
  PowerTrace record(const MeterBatch& batch, const RunInferences& run,
                    const std::stop_token& cancel) override;

 protected:
  SerialRecorder(const SerialMeterSettings& settings, int baud, double step_s);

  virtual void start() = 0;
  // Decodes bytes, and appends the result to `samples_`. The stream may be cut at any byte.
  virtual void decode(std::string_view bytes) = 0;
  // Returns false once the meter has ended the stream by itself.
  virtual bool is_streaming() const { return true; }
  virtual void stop() = 0;

  void send(std::string_view bytes);
  // Passes incoming bytes to `take` until it returns true. Throws Disconnected on a timeout.
  void receive_until(std::string_view awaited, const std::function<bool(std::string_view)>& take);
  // Returns whatever still arrives after a command to stop.
  std::string receive_rest();

  const SerialMeterSettings settings_;
  std::vector<PowerSample> samples_;

 private:
  void receive_samples();
  void listen_for(double seconds, const std::stop_token& cancel);
  void listen_during(const std::function<void()>& work, const std::stop_token& cancel);

  SerialPort port_;
  double step_s_;
};

}  // namespace motesmith

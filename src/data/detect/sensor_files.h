#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/files.h"

// A file for each sensor, known by its name: walk_1_acc.csv beside walk_1_gyro.csv, or a folder with
// Accelerometer.csv and Gyroscope.csv, as phyphox and Sensor Logger export it.
namespace motesmith {

struct SensorFile {
  fs::path recording;  // the path without the sensor; for a folder of sensors, the folder
  std::string prefix;  // of its channels' names; empty if it is the only sensor
  bool fills_folder = false;
};

// By path. Empty, with `files` unchanged, unless all of them are of this kind. Otherwise those that are not
// to be read are taken out. `channels`, unless empty, say which sensors are wanted.
std::map<fs::path, SensorFile> find_sensor_files(const fs::path& root, std::vector<fs::path>& files,
                                                 const std::vector<std::string>& channels,
                                                 std::vector<std::string>& warnings);

// From each sensor to read to its channels' prefix: those that `channels` name, or else the motion sensors.
std::map<std::string, std::string> choose_sensors(const std::vector<std::string>& present,
                                                  const std::vector<std::string>& channels,
                                                  const std::string& place,
                                                  std::vector<std::string>& warnings);

// For a model's `channels`: each file of the recording that `file` is one sensor of, with its prefix. Empty
// unless the model learnt from such files.
std::map<fs::path, std::string> find_sensor_partners(const fs::path& file,
                                                     const std::vector<std::string>& channels);

}  // namespace motesmith

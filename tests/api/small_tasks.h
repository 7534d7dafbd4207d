#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "api/kinds.h"
#include "problem/run_trial.h"
#include "problem/stored_programs.h"
#include "windowed/window_problem.h"

namespace motesmith {

// The [data] lines and any further tables of a small task of each kind. A new kind needs a line here, and
// then gets all the contract tests.
inline std::string task_lines(const std::string& kind) {
  const std::string windows = "files = 's{group}.csv'\nwindow = 16\nstride = 8\nchannels = ['ax', 'ay']\n";
  const std::string rules = "[rules]\ntext = 'output alarm = shaking for 0.5s'\nevents = 'events.csv'\n";
  const std::map<std::string, std::string> lines{
      {"classify", windows + rules},
      {"multilabel", windows + "targets = ['p', 'q']\n"},
      {"anomaly", windows},
      {"regress", windows + "targets = ['level']\n"},
      {"forecast", windows + "targets = ['level']\nhorizon = 5\n"},
      {"odometry", "window = 16\nstride = 8\n"},
  };
  return lines.at(kind);
}

// Five simulated recordings at 25 Hz, which shake for 8 s of every 16 s.
inline void write_recordings(const TemporaryFolder& folder) {
  std::string events = "file,event,start_s,end_s\n";
  for (int take = 0; take < 5; ++take) {
    Random random(take);
    std::string text = "time,ax,ay,level,p,q,label\n";
    for (int row = 0; row < 800; ++row) {
      const int shakes = row / 200 % 2;
      const double level = std::sin(0.03 * row + take);
      text += fmt::format("{},{:.3f},{:.3f},{:.3f},{},{},{}\n", row / 25.0, (0.1 + shakes) * random.normal(),
                          level + 0.05 * random.normal(), level, shakes, level > 0 ? 1 : 0,
                          shakes ? "shaking" : "normal");
    }
    folder.write(fmt::format("data/s{}.csv", take), text);
    events += fmt::format("s{0}.csv,alarm,8.5,16\ns{0}.csv,alarm,24.5,31\n", take);
  }
  folder.write("data/events.csv", events);
}

// Four simulated drives at 25 Hz, of a cart that shakes more as it goes faster.
inline void write_journeys(const TemporaryFolder& folder) {
  for (int take = 0; take < 4; ++take) {
    Random random(take);
    std::string imu = "time,ax,ay,az,gx,gy,gz\n", truth = "time,east,north\n";
    std::complex<double> place;
    double heading = take;
    for (int row = 0; row < 1000; ++row) {
      const double time = row / 25.0, speed = 1.2 + 0.7 * std::sin(0.3 * time + take),
                   turn = 0.3 * std::sin(0.4 * time);
      heading += turn / 25;
      place += std::polar(speed / 25, heading);
      const auto noisy = [&](double value) { return value + 0.01 * random.normal(); };
      const std::array readings{
          noisy(0), noisy(speed * turn), noisy(9.81 + speed * std::sin(25 * time)), noisy(0),
          noisy(0), noisy(turn)};
      imu += fmt::format("{},{:.4f}\n", time, fmt::join(readings, ","));
      truth += fmt::format("{},{:.4f},{:.4f}\n", time, place.real(), place.imag());
    }
    folder.write(fmt::format("data/run{}/imu.csv", take), imu);
    folder.write(fmt::format("data/run{}/truth.csv", take), truth);
  }
}

// The first trial of a kind's small task, with estimated costs, stored and then tested.
struct SmallStudy {
  explicit SmallStudy(const std::string& kind) {
    (task_kind(kind).target_type == TargetType::positions ? write_journeys : write_recordings)(folder);
    folder.write(
        "task.toml",
        fmt::format(
            "kind = '{}'\ntarget.board = 'nucleo-f446re'\ntraining.epochs = 8\n[data]\npath = 'data'\n{}",
            kind, task_lines(kind)));
    loaded = load_problem(load_task(folder.path() / "task.toml"));
    JobQueue jobs;
    const Evaluation evaluation = run_trial(*loaded, {loaded->starts(1e12).at(0)}, nullptr, jobs, {});
    trial = evaluation.trial;
    Study study = Study::resume(folder.path(), loaded->setup());
    study.add(trial, evaluation.artifact);
    deployment = load_deployment(study, trial.number, loaded->handler);
    study.add(trial.number, loaded->test(deployment, 4).test_result);
    results = read_results(study);
  }

  const WindowProblem& problem() const { return dynamic_cast<const WindowProblem&>(*loaded); }
  const TestResult& test() const { return results.test_result.value(); }

  TemporaryFolder folder;
  std::unique_ptr<Problem> loaded;
  Trial trial;
  Deployment deployment;
  Results results;
};

// Its parameter is the name of a windowed kind, whose study is made once.
class KindContract : public testing::TestWithParam<std::string> {
 protected:
  static const SmallStudy& study() {
    static std::map<std::string, SmallStudy> studies;
    return studies.try_emplace(GetParam(), GetParam()).first->second;
  }
};

inline auto every_windowed_kind() {
  std::vector<std::string> names;
  for (const auto& [name, parts] : windowed_kinds()) names.push_back(name);
  return testing::ValuesIn(names);
}

inline std::string name_of_kind(const testing::TestParamInfo<std::string>& test) { return test.param; }

}  // namespace motesmith

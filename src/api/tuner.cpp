#include "study/record_json.h"
#include "trials/tuning.h"

namespace motesmith::api {

struct Tuner::State {
  OpenTuning tuning;
  std::map<int, Point> asked;
  int tickets = 0;
};

Tuner::Tuner(const Path& space, const Path& out) : state_(new State{OpenTuning(load_tuning(space), out)}) {}

Tuner::~Tuner() = default;

std::optional<Tuner::Question> Tuner::ask() {
  const std::optional<Point> point = state_->tuning.ask();
  if (!point) return std::nullopt;
  state_->asked[state_->tickets] = *point;
  return Question{state_->tickets++, text_of(motesmith::json_of(*point))};
}

void Tuner::tell(int ticket, const std::string& result) {
  const auto asked = state_->asked.extract(ticket);
  if (!asked)
    throw InputError("tell", "this trial was not asked for, or has been told", "Tell each one once.");
  state_->tuning.tell(asked.mapped(), result);
}

}  // namespace motesmith::api

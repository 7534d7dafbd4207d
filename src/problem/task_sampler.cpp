#include "problem/task_sampler.h"

#include "base/hash.h"
#include "task/domain.h"

namespace motesmith {

ProgramSampler task_sampler(const Problem& problem) {
  uint64_t hash = 0;
  for (const Parameter& parameter : problem.space().parameters)
    hash = hash_text(parameter.name + to_string(parameter.domain), hash);
  hash = hash_text(problem.setup().identity.at(kDataHash), hash);
  return {"the space of task " + hash_digits(hash), [&problem](uint64_t seed) {
            Random random(seed);
            const Point point = problem.space().sample(random);
            return problem.measurement_job(point, problem.begin_training(point)->untrained());
          }};
}

}  // namespace motesmith

#pragma once

#include "problem/problem.h"
#include "trials/executor.h"

namespace motesmith {

struct DaskOptions {
  std::string address;  // a scheduler's, or the path of its scheduler file
  std::string python;   // an interpreter that has Dask's `distributed`
};

// Connects, and sends the task's bundle to every worker, including those that join later.
std::unique_ptr<Executor> open_dask(const DaskOptions& options, const Problem& problem, std::string bundle,
                                    const Notifier& tell);

}  // namespace motesmith

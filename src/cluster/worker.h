#pragma once
#include "cluster/task_bundle.h"

namespace motesmith {

// The main loop of a Dask worker's child. It takes a bundle from the socket, and then runs what is asked
// until the socket closes.
void serve_cluster(int socket, ProblemLoader load);

}  // namespace motesmith

#pragma once
#include "cluster/task_bundle.h"

namespace motesmith {

// What a Dask worker starts: takes a parcel from the socket, and then runs what is asked until it closes.
void serve_cluster(int socket, ProblemLoader load);

}  // namespace motesmith

#pragma once

// The device's kernels, which the host links too.
extern "C" {
#include "runtime/ms_cell.h"
#include "runtime/ms_features.h"
#include "runtime/ms_fixed.h"
#include "runtime/ms_float.h"
#include "runtime/ms_kalman.h"
#include "runtime/ms_layers.h"
#include "runtime/ms_memory.h"
#include "runtime/ms_rules.h"
#include "runtime/ms_scaling.h"
#include "runtime/ms_tracking.h"
}

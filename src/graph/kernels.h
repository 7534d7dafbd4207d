#pragma once

// The host links the same kernels as the device.
extern "C" {
#include "runtime/features/fixed/ms_fixed.h"
#include "runtime/features/float/ms_features.h"
#include "runtime/filters/ms_kalman.h"
#include "runtime/memory/ms_memory.h"
#include "runtime/nn/float/ms_float.h"
#include "runtime/nn/int8/ms_layers.h"
#include "runtime/nn/recurrent/ms_cell.h"
#include "runtime/rules/ms_rules.h"
#include "runtime/scaling/ms_scaling.h"
#include "runtime/tracking/ms_tracking.h"
}

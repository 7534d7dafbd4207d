/* SPDX-License-Identifier: 0BSD */
#include "ms_log_series.h"

float ms_log(float x) { return ms_log_series(x); }

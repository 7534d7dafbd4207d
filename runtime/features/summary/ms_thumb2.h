/* SPDX-License-Identifier: 0BSD */
/* Each _thumb2.c file is assembly for the Cortex-M3 and later. It has a plain C twin that gives the same
 * bits. */
#ifndef MS_THUMB2_H
#define MS_THUMB2_H

#include "ms_steps.h"

#if MS_ASSEMBLY && defined(__thumb2__)
#define MS_THUMB2 1
#else
#define MS_THUMB2 0
#endif

#if MS_THUMB2 && defined(__ARM_FP)
#define MS_THUMB2_FPU 1
#else
#define MS_THUMB2_FPU 0
#endif

/* These take the numbers of float registers. */
#define MS_VADD(to, a, b) "vadd.f32 s" #to ", s" #a ", s" #b "\n"
#define MS_VSUB(to, a, b) "vsub.f32 s" #to ", s" #a ", s" #b "\n"
#define MS_VMUL(to, a, b) "vmul.f32 s" #to ", s" #a ", s" #b "\n"
#define MS_VABS(to, a) "vabs.f32 s" #to ", s" #a "\n"

#endif

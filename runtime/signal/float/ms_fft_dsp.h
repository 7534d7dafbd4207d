/* SPDX-License-Identifier: 0BSD */
/* The assembly stages of the float FFT share these steps. Their arguments are the numbers of registers. */
#ifndef MS_FFT_DSP_H
#define MS_FFT_DSP_H

#include "ms_fft.h"

/* clang-format off */
#define MS_VFP(operation, to, a, b) #operation ".f32 s" #to ", s" #a ", s" #b "\n"

/* Computes ms_turned_back in place, using t and u. vnmul for `times_c` or `times_s` negates that factor. */
#define MS_TURN(re, im, times_c, c, times_s, s, t, u)       \
  MS_VFP(times_s, t, s, im) MS_VFP(times_s, u, s, re)       \
  MS_VFP(times_c, re, c, re) MS_VFP(times_c, im, c, im)     \
  MS_VFP(vadd, re, re, t) MS_VFP(vsub, im, im, u)

/* Computes a radix-4 butterfly of a, b, c and d. Its results are left in a, c, d and t, in that order. */
#define MS_BUTTERFLY(a_re, a_im, b_re, b_im, c_re, c_im, d_re, d_im, t_re, t_im) \
  MS_VFP(vsub, t_re, a_re, b_re) MS_VFP(vsub, t_im, a_im, b_im)                  \
  MS_VFP(vadd, a_re, a_re, b_re) MS_VFP(vadd, a_im, a_im, b_im)                  \
  MS_VFP(vsub, b_re, c_re, d_re) MS_VFP(vsub, b_im, c_im, d_im)                  \
  MS_VFP(vadd, c_re, c_re, d_re) MS_VFP(vadd, c_im, c_im, d_im)                  \
  MS_VFP(vsub, d_re, a_re, c_re) MS_VFP(vsub, d_im, a_im, c_im)                  \
  MS_VFP(vadd, a_re, a_re, c_re) MS_VFP(vadd, a_im, a_im, c_im)                  \
  MS_VFP(vadd, c_re, t_re, b_im) MS_VFP(vsub, c_im, t_im, b_re)                  \
  MS_VFP(vsub, t_re, t_re, b_im) MS_VFP(vadd, t_im, t_im, b_re)

#define MS_LOAD_COMPLEX(re, im, from) "vldr s" #re ", [" from "]\n vldr s" #im ", [" from ", #4]\n"
/* clang-format on */

#endif

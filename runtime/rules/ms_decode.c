/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_rules.h"

#define REFUSED 1e30f

/* Returns the cost of going on from a node with its variable set to `value`. An output costs the absolute
 * value of its logit if it goes against the logit's sign, so one that the diagram skips costs nothing. */
static float cost_of(const int16_t *node, int32_t value, const float *logits, int32_t outputs,
                     const float *givens, const float *costs) {
  const float rest = costs[node[1 + value]];
  if (node[0] >= outputs) return (givens[node[0] - outputs] != 0.0f) == value ? rest : REFUSED;
  const float logit = logits[node[0]];
  return (logit > 0.0f) == value || rest >= REFUSED ? rest : rest + ms_abs(logit);
}

void ms_decode(const int16_t *nodes, int32_t root, const float *logits, const float *plain, int32_t outputs,
               const float *givens, float *costs, float *out) {
  costs[0] = REFUSED;
  costs[1] = 0.0f;
  for (int32_t n = 2; n <= root; ++n) {
    const float low = cost_of(nodes + 3 * n, 0, logits, outputs, givens, costs);
    const float high = cost_of(nodes + 3 * n, 1, logits, outputs, givens, costs);
    costs[n] = high < low ? high : low;
  }
  for (int32_t i = 0; i < outputs; ++i) out[i] = plain[i];
  for (int32_t n = root; n > 1 && costs[n] < REFUSED;) {
    const int16_t *node = nodes + 3 * n;
    const int32_t value = cost_of(node, 0, logits, outputs, givens, costs) > costs[n];
    if (node[0] < outputs) out[node[0]] = (float)value;
    n = node[1 + value];
  }
}

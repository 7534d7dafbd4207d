"""Prints motmetrics' MOTA and IDF1 for a file of true boxes and one of tracks."""

import json
import sys

import motmetrics
import numpy as np

# motmetrics 1.4 predates NumPy 2, which dropped this.
vars(np).setdefault("asfarray", lambda values: np.asarray(values, dtype=float))

truth = motmetrics.io.loadtxt(sys.argv[1], min_confidence=1)
matches = motmetrics.utils.compare_to_groundtruth(
    truth, motmetrics.io.loadtxt(sys.argv[2]), "iou", distth=0.5
)
found = motmetrics.metrics.create().compute(matches, metrics=["mota", "idf1"], return_dataframe=False)
print(json.dumps(found))

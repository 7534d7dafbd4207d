"""MOT17 as detections, and as rendered video."""

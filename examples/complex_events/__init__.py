"""Streams spliced from HAPT, with events that span several activities."""

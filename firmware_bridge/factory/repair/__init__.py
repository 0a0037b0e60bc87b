"""The repair bench: a repairer scans a failed unit, and records what was really wrong."""

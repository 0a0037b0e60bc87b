"""What a part's factory checks are written with: steps, the probe, results and messages."""

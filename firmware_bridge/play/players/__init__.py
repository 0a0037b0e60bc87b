"""Players who are not at the controls: bots, simulated players and typed lines."""

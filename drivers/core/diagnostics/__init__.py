"""Tells a user what is wrong with their code or value: the place, the cause and the fix."""

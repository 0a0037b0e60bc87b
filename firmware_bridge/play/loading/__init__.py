"""Finds what to play: a game with its data and binding, or a toy's folder."""

"""Puts 120 g on the simulated scale, and reads it back."""

import tablewire

with tablewire.open_toy("shop.toml", sim=True) as toy:
    toy.twin.set("pan", 120)
    print(toy.part("pan").grams(), "g")

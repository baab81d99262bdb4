"""From an accuracy array to the figure and its table. The numbers are made up."""

from pathlib import Path

import numpy as np

import compass

accuracy = np.array([[92.4, 11.0, 9.8], [84.1, 90.8, 12.5], [79.5, 83.2, 91.5]])  # Row i: after training on task i.
ours = compass.Entry("Ours", inner_level={"online": "unsupervised"}, results={"scores": accuracy})
figure = compass.load("a-gem", ours)
figure.save("compass.tex", "compass.png", venue="icml")
Path("metrics.tex").write_text(figure.table("latex"), encoding="utf-8")
print(figure.metrics()[1]["metrics"]["forgetting"]["value"])

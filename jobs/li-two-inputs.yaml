# Li, Gnecco and Sanguineti, "Deeper Insights into Neural Nets with Random Weights":
# a question that they leave open, a target of two inputs among D. Their bumps are laid along x1,
# shared between x1 and x2, and placed in the plane at twice the width. 1,800 points.
N: 500
N_test: 500
M: 200
lambda: [1, 2, 5, 10, 20, 50]
D: [2, 3, 4, 5, 10]
seed: {from: 1, to: 20}
cases:
  - {label: one input, target: bumps}
  - label: sum
    target: 0.6*exp(-400*(x1-0.2)^2) + 0.4*exp(-400*(x2-0.5)^2) + exp(-400*(x1-0.8)^2)
  - label: plane
    target: >-
      0.6*exp(-100*((x1-0.2)^2 + (x2-0.8)^2)) + 0.4*exp(-100*((x1-0.5)^2 + (x2-0.2)^2))
      + exp(-100*((x1-0.8)^2 + (x2-0.5)^2))

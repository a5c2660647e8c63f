# Li, Gnecco and Sanguineti, "Deeper Insights into Neural Nets with Random Weights":
# Simulation 1, Case 1 (Figure 2). No number of flat neurons fits three narrow bumps, and 200 steep
# ones do. 160 points.
target: bumps
theta: 0.05
sampling: grid
N: 500
N_test: 500
seed: {from: 1, to: 20}
cases:
  - {label: flat, lambda: 1, M: [100, 500, 10000]}
  - {label: steep, lambda: [10, 50, 100, 150, 200], M: 200}

# Li, Gnecco and Sanguineti, "Deeper Insights into Neural Nets with Random Weights":
# Simulation 2 (Table 2). Inputs that the target ignores raise the rank, but not the fit. 800 points.
target: bumps
theta: 0.05
sampling: grid
N: 500
N_test: 500
M: 200
lambda: 1
D: [2, 3, 4, 5]
seed: {from: 1, to: 100}
cases:
  - {label: logistic}
  - {label: polynomial, poly_tol: 1e-4}

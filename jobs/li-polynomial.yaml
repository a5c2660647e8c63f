# Li, Gnecco and Sanguineti, "Deeper Insights into Neural Nets with Random Weights":
# Simulation 1, Case 2 (Figure 3). The logistic function beside a close polynomial. 400 points.
target: bumps
theta: 0.05
sampling: grid
N: 500
N_test: 500
M: 200
lambda: [1, 10]
seed: {from: 1, to: 100}
cases:
  - {label: logistic}
  - {label: polynomial, poly_tol: 1e-7}

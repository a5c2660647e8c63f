# Li, Gnecco and Sanguineti, "Deeper Insights into Neural Nets with Random Weights":
# Simulation 1, Case 2 (Table 1, Figure 4). Rank and error against the size of the weights. 600 points.
target: bumps
theta: 0.05
sampling: grid
N: 500
N_test: 500
M: 200
lambda: [1, 3, 5, 10, 15, 20]
poly_tol: 1e-4
seed: {from: 1, to: 100}

# Li, Gnecco and Sanguineti, "Deeper Insights into Neural Nets with Random Weights":
# a question that they leave open, polynomials for other activations. 2,560 points.
target: bumps
theta: 0.05
sampling: grid
N: 500
N_test: 500
M: 200
activation: [logistic, tanh, relu, softplus, silu, gaussian, sin, cos]
lambda: [1, 3, 5, 10]
D: [1, 3]
seed: {from: 1, to: 20}
cases:
  - {label: exact}
  - {label: polynomial, poly_tol: 1e-4}

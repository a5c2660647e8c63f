# Li, Gnecco and Sanguineti, "Deeper Insights into Neural Nets with Random Weights":
# a question that they leave open, the test error over lambda and D. 1,440 points.
target: bumps
theta: 0.05
sampling: grid
N: 500
N_test: 500
M: 200
lambda: [0.5, 1, 2, 5, 10, 20, 50, 100, 200]
D: [1, 2, 3, 4, 5, 7, 10, 20]
seed: {from: 1, to: 20}

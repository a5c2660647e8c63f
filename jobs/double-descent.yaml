# Double descent: the test error peaks where there are as many neurons as samples (M_ratio 1), and
# falls again beyond. A little ridge removes the peak. Errors near it are heavy-tailed: read medians.
target: bumps
theta: 0.3
D: 10
N: 200
N_test: 2000
noise: 0.1
noise_kind: normal
init: normal
activation: tanh
lambda: 0.5
M_ratio: [0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 1, 1.05, 1.1, 1.25, 1.5, 2, 3, 5, 10]
ridge: [0, 0.01, 1]
seed: {from: 1, to: 50}

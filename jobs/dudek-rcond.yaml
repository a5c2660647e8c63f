# Dudek, "Sensitivity Analysis of the Neural Networks Randomized Learning":
# the networks of Table 1 against the cut-off of the pseudo-inverse, which the paper leaves unsaid.
# 240 points.
target: chirp
D: 2
N: 5000
N_test: 100000
noise: 0.2
rcond: [matlab, numpy, 1e-15, 1e-14, 1e-13, 1e-12, 1e-11, 1e-10, 1e-8, 1e-6, 1e-4, 1e-2]
seed: {from: 1, to: 10}
data_seed: 1
cases:
  - {label: RNN1, init: dudek, r: 0.1, s: 5, M: 600}
  - {label: RNN2, init: uniform, lambda: 1, M: 2000}

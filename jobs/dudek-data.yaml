# Dudek, "Sensitivity Analysis of the Neural Networks Randomized Learning":
# the networks of Table 2 with new samples and noise in every trial. This shows how far the errors
# on two data sets, such as the paper's and ours, may lie apart. 300 points.
target: chirp
D: 2
N: 5000
N_test: 100000
noise: [0.2, 1]
M: 500
seed: {from: 1, to: 50}
cases:
  - {label: RNN1, init: dudek, r: 0.1, s: 5}
  - {label: RNN2, init: uniform, lambda: 1}
  - {label: RNN3, init: uniform, lambda: 1, direct_links: true}

# Dudek, "Sensitivity Analysis of the Neural Networks Randomized Learning":
# error against the noise on the training targets. 3,300 points.
target: chirp
D: 2
N: 5000
N_test: 100000
noise: {from: 0, to: 1, step: 0.1}
M: 500
seed: {from: 1, to: 100}
data_seed: 1  # one data set for all trials, as the small deviations in the paper imply
cases:
  - {label: RNN1, init: dudek, r: 0.1, s: 5}
  - {label: RNN2, init: uniform, lambda: 1}
  - {label: RNN3, init: uniform, lambda: 1, direct_links: true}

# How much does it matter how the hidden weights are drawn? Three ways to fit one wavy surface.
# Flat neurons are so alike that the rank of H stalls and more of them do not help. Steeper ones
# fit better, and best when each is placed inside the data, as in Dudek's method.
target: chirp
D: 2
N: 3000
N_test: 10000
noise: 0.2
M: [50, 100, 200, 400, 600]
seed: {from: 1, to: 10}
cases:
  - {label: flat, init: uniform, lambda: 1}
  - {label: steep, init: uniform, lambda: 10}
  - {label: placed, init: dudek}

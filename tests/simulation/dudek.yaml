# The three jobs/dudek-*.yaml as one sweep.
target: chirp
D: 2
N: 5000
N_test: 100000
noise: 0.2
M: 500
r: 0.1
s: 5
lambda: 1
seed: {from: 1, to: 100}
cases:
  - {init: [dudek, uniform], M: {from: 100, to: 2000, step: 100}}
  - {init: [dudek, uniform], noise: {from: 0, to: 1, step: 0.1}}
  - {init: [dudek, uniform], N: {from: 500, to: 5000, step: 500}}
  - {direct_links: true, M: {from: 100, to: 2000, step: 100}}
  - {direct_links: true, noise: {from: 0, to: 1, step: 0.1}}
  - {direct_links: true, N: {from: 500, to: 5000, step: 500}}

# From points of microseconds to one whose R alone takes 20 GB.
target: chirp
N_test: 5000
cases:
  - {D: 1, N: 20, N_test: 20, M: 5, seed: {from: 1, to: 100000}}
  - {D: 2, N: 5000, M: {from: 100, to: 2000, step: 100}, init: dudek, seed: {from: 1, to: 1000}}
  - {D: 10, N: 2000000, M: 500, seed: {from: 1, to: 100}}
  - {D: 20, N: 30000, M: 3000, seed: {from: 1, to: 500}}
  - {D: 30, N: 100000, M: 10000, seed: {from: 1, to: 100}}
  - {D: 50, N: 200000, M: 25000, seed: {from: 1, to: 10}}
  - {D: 100, N: 500000, M: 50000}

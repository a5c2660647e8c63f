# One sweep on both routes: many small networks, each on one rank, and two large fits.
# With --memory-per-rank 300M and 4 ranks, the wide one needs a ScaLAPACK team. The tall one's H is
# 8 GB, and streams through a few tens of MB. See what would happen first:
#   randsweep plan jobs/large.yaml --ranks 4 --memory-per-rank 300M
target: chirp
N_test: 10000
noise: 0.2
cases:
  - {label: small, D: 10, lambda: 2, N: 2000, M: [100, 200, 400], seed: {from: 1, to: 50}}
  - {label: wide, D: 10, lambda: 2, N: 20000, M: 5000}
  - {label: tall, D: 2, init: dudek, N: 2000000, M: 500, rcond: 1e-12}

target: bumps
M: 8
activation: [tanh, logistic]
poly_tol: [none, 1e-4]
poly_margin: 2
poly_norm: rms
rank_ratio: 10

target: [bumps, chirp]
theta: 0.1
M: [5, {from: 10, to: 30, step: 10}]
λ: {from: 0.1, to: 10, count: 3, log: true}
rcond: [matlab, 1e-9]
ridge: 0
loo: true
spectrum: 4

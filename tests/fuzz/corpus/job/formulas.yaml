target:
  - exp(-x1^2) + sin(pi*x2)
  - "x1 < 0.5 ? max(x1, x2, 1e-3) : log(abs(x3))"
D: 3
M: 4

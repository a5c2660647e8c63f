data:
  - {file: a.csv, y: [b], drop: [1, "name:2"], separator: ";", skip: 2, test_fraction: 0.2}
  - b.h5:/X
M: 3

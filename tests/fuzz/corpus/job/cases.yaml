# two cases
target: chirp
D: 2
N: 50
N_test: 20
noise: 0.2
noise_kind: normal
sampling: grid
M_ratio: 0.5
seed: &seeds {from: 1, to: 2}
data_seed: *seeds
cases:
  - &a {label: "a b", init: dudek, r: 0.1, s: 5, anchor: sample}
  - {<<: *a, label: c, direct_links: yes, output_bias: true}

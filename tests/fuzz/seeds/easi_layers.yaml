!LayeredModel
map: !AffineMap
  matrix: {depth: [0, 0, -0.001]}
  translation: {depth: 0.1}
interpolation: linear
parameters: [mu, lambda]
nodes:
  0.1: [4e9, 6e9]
  0.6: [1e10, 1.2e10]
  1.2: [2e10, 2e10]

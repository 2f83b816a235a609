# About 24,000 cells in three clusters, for the cost of a gradient in bench/features.
mesh:
  box:
    x: [-5000, 5000]
    y: [-5000, 5000]
    bottom: -4500
    padding: false
    layers:
      - {group: 2, top: 0, size: 500}
      - {group: 1, top: -1000, size: 500}
    refine:
      - {center: [110, 130, -2450], radius: 700, size: 250}
end_time: 1.2
materials:
  - {group: 1, rho: 2700, vp: 6000, vs: 3464}
  - {group: 2, rho: 2200, vp: 3000, vs: 1700}
sources:
  - position: [110, 130, -2450]
    moment_tensor: {xx: 0, yy: 0, zz: 0, xy: 1e15, yz: 0, xz: 0}
    time_function: {gaussian: {center: 0.5, sigma: 0.1}}
receivers:
  interval: 0.01
  grids: {r: {from: [-2930, -2870], to: [2910, 2890], count: [4, 4], depth: 0}}
output: {maps: {enabled: false}}

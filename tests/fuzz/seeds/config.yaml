---
mesh:
  box:
    x: &span [-1000, 1000]
    y: *span
    bottom: -2.0d3
    layers:
      - {group: 2, top: 500, size: 500}  # air
      - {group: 1, top: 0, size: 1000}
boundaries: {top: absorbing, "sides": periodic}
order: 4
end_time: 0.5
time_stepping: {rate: auto, cfl: 0.4}
attenuation: {band: [0.1, 10], reference_frequency: 1}
materials:
  - {group: 1, rho: 2500, vp: 4000, vs: 2000, qp: 100, qs: 50}
  - group: 2
    rho: 1.25
    lambda: 1.4e5
    mu: 0
sources:
  - position: [30, 70, -900]
    moment_tensor: {xx: 1e12, xy: 4e12}
    time_function: {gaussian: {center: 0.25, sigma: 0.05}}
output: {directory: 'my results'}

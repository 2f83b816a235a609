# About 100,000 cells with a free surface. bench/outputs adds the receivers and the maps.
mesh:
  box:
    x: [0, 7200]
    y: [0, 7200]
    bottom: -2600
    padding: false
    layers:
      - {group: 1, top: 0, size: 200}
end_time: 0.25
lowest_order: 7 # All cells are alike, and run from the start.
time_stepping: {late_starts: false}
materials:
  - {group: 1, rho: 2700, vp: 6000, vs: 3464}
sources:
  - position: [3610, 3630, -450]
    moment_tensor: {xx: 0, yy: 0, zz: 0, xy: 1e15, yz: 0, xz: 0}
    time_function: {gaussian: {center: 0.12, sigma: 0.02}}
output: {maps: {enabled: false}}

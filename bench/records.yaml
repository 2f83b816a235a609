# Few cells, so that the time is that of the receivers and their files.
mesh:
  box:
    x: [-2000, 2000]
    y: [-2000, 2000]
    bottom: -4000
    padding: false
    layers: [{group: 1, top: 0, size: 800}]
order: 4
end_time: 3
lowest_order: 7 # All cells are alike, and run from the start.
time_stepping: {late_starts: false}
materials: [{group: 1, rho: 2700, vp: 6000, vs: 3464}]
sources:
  - position: [130, -70, -2115]
    moment_tensor: {xx: 1e12, yy: 1e12, zz: 1e12}
    time_function: {gaussian: {center: 1.6, sigma: 0.4}}
receivers:
  interval: 0.001
  grids: {g: {from: [-1900, -1900], to: [1900, 1900], count: [20, 20], depth: 100}}

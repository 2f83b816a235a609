# A few cells that step in no time.
projection: {origin: [24.84, 60.20]}
mesh:
  box:
    x: [-1500, 1500]
    y: [-1500, 1500]
    bottom: -2000
    padding: false
    layers: [{group: 1, top: 0, size: 1000}]
materials:
  - {group: 1, rho: 2500, vp: 3500, vs: 2000}
order: 2
end_time: 4
sources:
  - position: [120, -70, -1130]
    moment_tensor: {xy: 1e13, zz: 3e12}
    time_function: {gaussian: {center: 1.5, sigma: 0.5}}
receivers:
  interval: 0.05
  points:
    east: [1110, 230, 0]
    a_long_name: [-640, 870, -250]

# The model of the examples of `seissolc adjoint`: soft rock on hard rock, a buried source and six stations.
mesh:
  box:
    x: [-4000, 4000]
    y: [-3000, 3000]
    bottom: -4000
    padding: false
    layers:
      - {group: 2, top: 0, size: 1000}
      - {group: 1, top: -1000, size: 1000}
order: 4
end_time: 4
time_stepping: {rate: 2, headroom: 0.2} # Speeds may rise by 20% in runs that reuse these steps.
materials:
  - {group: 2, rho: 2200, vp: 2800, vs: 1600}
  - {group: 1, rho: 2700, vp: 5600, vs: 3200}
sources:
  - position: [-2370, 130, -2280]
    moment_tensor: {xx: 1e14, yy: -3e14, zz: 2e14, xy: 8e14, yz: -2e14, xz: 4e14}
    time_function: {gaussian: {center: 1.1, sigma: 0.25}}
receivers:
  interval: 0.02
  points:
    east: [2630, 130, 0]
    north: [-1180, 2270, 0]
    south: [-1730, -2190, 0]
    northeast: [1420, 1810, 0]
    southeast: [1170, -1660, 0]
    borehole: [2340, -270, -2410]
output: {maps: {enabled: false}}

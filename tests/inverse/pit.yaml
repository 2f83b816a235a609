# A few cells of rock with a Q under water, in several clusters. The interface cuts the second source's ball.
mesh:
  box:
    x: [-1500, 1500]
    y: [-1000, 1000]
    bottom: -2000
    padding: false
    layers:
      - {group: 2, top: 1000, size: 1000}
      - {group: 1, top: 0, size: 1000}
order: 2
end_time: 1.6
time_stepping: {rate: 2, headroom: 0.1}
attenuation: {band: [0.2, 5], reference_frequency: 1, mechanisms: 2}
materials:
  - {group: 1, rho: 2200, vp: 3200, vs: 1800, qp: 60, qs: 30}
  - {group: 2, rho: 1000, vp: 1450, vs: 0}
sources:
  - {position: [-630, 170, -1260], time_function: {gaussian: {center: 0.5, sigma: 0.12}},
     moment_tensor: {xx: 1e12, yy: -2e12, zz: 5e11, xy: 3e12, yz: 1e12, xz: -1e12}}
  - {position: [-210, -340, -120], force: [1e8, -2e8, 5e7], time_function: {ricker: {center: 0.7, frequency: 2}}}
receivers:
  interval: 0.02
  points: {east: [1130, -260, -330], deep: [640, 770, -1630], hydro: [-370, 240, 420]}
output: {maps: {enabled: false}}

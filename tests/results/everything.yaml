# Rock with a Q, under air, with local time steps and every kind of output.
mesh:
  box:
    x: [-1000, 1000]
    y: [-1000, 1000]
    bottom: -2000
    padding: false
    layers:
      - {group: 2, top: 1000, size: 1000}
      - {group: 1, top: 0, size: 700}
boundaries: {top: absorbing}
order: 4
end_time: 1
time_stepping: {rate: 2, clusters: 3}
materials:
  - {group: 1, rho: 2500, vp: 4000, vs: 2000, qp: 80, qs: 40}
  - {group: 2, rho: 1.25, vp: 340, vs: 0}
attenuation: {band: [0.2, 10], reference_frequency: 2}
sources:
  - position: [30, 70, -900]
    moment_tensor: {xx: 1e12, yy: 2e12, zz: 3e12, xy: 4e12, yz: 5e12, xz: 6e12}
    time_function: {gaussian: {center: 0.5, sigma: 0.1}}
receivers:
  interval: 0.004
  points:
    ground: [200, 300, 0]
    deep: [-700, -600, -1500]
    east: [900, -800, -100]
    air: [200, 300, 50]
output:
  seismograms:
    formats: [csv, sac, hdf5]
    quantities: [stress, velocity, displacement, acceleration, rotation, pressure]
  audio: {speedup: 20}
  energy: {interval: 0.05}
  volume: {interval: 0.3}
  surface: {interval: 0.17}

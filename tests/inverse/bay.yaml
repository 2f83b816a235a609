# Water on two layers of rock with a Q, in several clusters. The first source is turned from true north.
projection: {crs: "EPSG:3995", origin: [30, 80]}
mesh:
  box:
    x: [-1500, 1500]
    y: [-1500, 1500]
    bottom: -2000
    padding: false
    layers:
      - {group: 3, top: 1000, size: 1000}
      - {group: 2, top: 0, size: 1000}
      - {group: 1, top: -1000, size: 1000}
order: 2
end_time: 2
time_stepping: {rate: 2, headroom: 0.1}
attenuation: {band: [0.2, 5], reference_frequency: 1}
materials:
  - {group: 1, rho: 2700, vp: 6000, vs: 3400, qp: 80, qs: 40}
  - {group: 2, rho: 2200, vp: 2800, vs: 1500, qp: 40, qs: 20}
  - {group: 3, rho: 1000, vp: 1450, vs: 0}
sources:
  - {longitude: 30.01, latitude: 80.001, z: -1370, time_function: {gaussian: {center: 0.6, sigma: 0.12}},
     moment_tensor: {xx: 1e12, yy: -2e12, zz: 5e11, xy: 3e12, yz: 1e12, xz: -1e12}}
  - {position: [-930, 770, -420], force: [1e9, -2e9, 5e8],
     time_function: {sampled: {values: [0, 1, 3, 2, 0], interval: 0.2, normalize: false}}}
receivers:
  interval: 0.02
  points: {east: [1130, -260, -30], deep: [-840, -1070, -1630], north: [210, 1180, -310], hydro: [-370, 240, 420]}
output: {seismograms: {formats: [csv, sac]}, maps: {enabled: false}}

# The model of the notebooks: soft rock on hard rock. It is coarse, so that they run in seconds.
projection: {origin: [24.84, 60.20]}
mesh:
  box:
    x: [-3000, 3000]
    y: [-3000, 3000]
    bottom: -4000
    layers: [{group: 1, top: 0}, {group: 2, top: -1000}]
materials:
  - {group: 1, rho: 2400, vp: 4500, vs: 2500}
  - {group: 2, rho: 2700, vp: 6000, vs: 3400}
order: 4
end_time: 7
output:
  intensities: {periods: [3, 5]}
  maps: {netcdf: {}}

# The tiny model in which the other files are read.
mesh:
  box: {x: [-1000, 1000], y: [-1000, 1000], bottom: -2000, padding: false, layers: [{group: 1, top: 0, size: 1000}]}
order: 2
end_time: 1
materials: [{group: 1, rho: 2500, vp: 4000, vs: 2000}]
sources: [{position: [30, 70, -900], force: [0, 0, 1e9], time_function: {gaussian: {center: 0.5, sigma: 0.1}}}]
receivers: {interval: 0.1, points: {top: [200, 300, 0]}}

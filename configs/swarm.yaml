# Three small earthquakes under a soft layer, at two stations: the example of docs/catalogues.md.
projection: {origin: [24.84, 60.20]}
mesh:
  box:
    x: [-3000, 3000]
    y: [-3000, 3000]
    bottom: -4000
    layers: [{group: 1, top: 0}, {group: 2, top: -1000}]
materials:
  - {group: 1, rho: 2400, vp: 4500, vs: 2500, qp: 60, qs: 30}
  - {group: 2, rho: 2700, vp: 6000, vs: 3400}
order: 4
end_time: 4
sources:
  - {file: swarm/CMTSOLUTION, event: each}
receivers:
  interval: 0.05
  points:
    EAST: {x: 2200, y: 400, depth: 0}
    NORTH: {x: -900, y: 2100, depth: 0}
output:
  seismograms: {quantities: [velocity, displacement]}

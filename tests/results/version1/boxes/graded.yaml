# The folder of this name has what version 1 of the formats left with --set end_time=0.5, and in `expected` what the same
# program wrote when it went on to 1 s. Every later release must go on from it, so never write them anew.
mesh:
  box:
    x: [-1000, 1000]
    y: [-1000, 1000]
    bottom: -1500
    layers: [{group: 2, top: 900, size: 1500}, {group: 1, top: hill.asc, frequency: 0.1}]
    refine: [{center: [300, 300, -900], size: 400}]
order: 2
end_time: 1
materials:
  - {group: 1, interpolation: layers, table: [{depth: 0, rho: 2300, vp: 3000, vs: 1500}, {depth: 450, rho: 2600, vp: 5000, vs: 2800}]}
  - {group: 2, rho: 1.25, vp: 340, vs: 0}
sources:
  - {x: 0, y: 0, height: 0, pressure: 1e12, time_function: {gaussian: {center: 0.4, sigma: 0.08}}}
  - {file: step.cmt, coordinates: metres, delay: 0.3}
receivers:
  interval: 0.1
  points: {rock: {x: 700, y: 200, depth: 100}, air: {x: 200, y: 300, height: 50}}
output: {maps: {enabled: false}, model: true}
checkpoint: {at_end: true}

# The folder of this name has what version 1 of the formats left with --set end_time=1, and in `expected` what the same
# program wrote in one run to 2 s. Every later release must go on from it, so never write them anew.
# Each file here is read otherwise now. That program took names by their start, a grid's rows for a table and ms for s,
# and ignored yards, survey feet, standard names, valid ranges and grid mappings.
projection: {origin: [31.25, -12.5]}
mesh:
  box:
    x: [-1000, 1000]
    y: [-1000, 1000]
    bottom: -1500
    frequency: 0.07
    layers: [{group: 1, top: ground.xyz}, {group: 2, top: floor.nc}]
order: 2
end_time: 2
time_stepping: {rate: 2, clusters: 1, dt: 0.005}
materials:
  - {group: 1, file: basin.csv, vp_over_vs: 2, units: {length: m, speed: m/s}}
  - {group: 2, file: crust.nc}
sources:
  - position: [130, -270, -1140]
    moment_tensor: {xx: 1e15, yy: -2e15, zz: 1e15, xy: 3e15}
    time_function: {sampled: {file: in_ms.csv}}
  - position: [-330, 170, -440]
    moment_tensor: {xz: 1e15}
    time_function: {sampled: {file: spaced.txt, interval: 0.25}}
receivers: {interval: 0.1, points: {a: {x: 333.3, y: -271.7, depth: 0}}}
output:
  seismograms: {formats: [csv], quantities: [velocity]}
  maps: {enabled: false}
checkpoint: {at_end: true}

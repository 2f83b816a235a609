# The folder of this name has what version 1 of the formats left with --set end_time=1, and in `expected` what the same
# program wrote in one run to 2 s. Every later release must go on from it, so never write them anew.
# That program took the column Vp/Vs for vp, exchanged x and y under a header in a comment, and accepted a negative
# burial, a catalogue and a coarse interval.
projection: {origin: [31.25, -12.5]}
mesh:
  box:
    x: [-1000, 1000]
    y: [-1000, 1000]
    bottom: -1500
    layers: [{group: 2, top: 900, size: 1000}, {group: 1, top: ../boxes/hill.asc, size: 1000}]
order: 2
end_time: 2
time_stepping: {rate: 3, clusters: 2, dt: 0.02}
materials:
  - {group: 1, file: ratio.csv, interpolation: layers, vp_over_vs: 2.1, units: {length: km, speed: km/s, density: g/cm3}}
  - {group: 2, rho: 1.25, vp: 340, vs: 0}
attenuation: {band: [0.2, 5], reference_frequency: 1}
sources: [{file: catalogue.cmt}]
receivers:
  interval: 0.25
  points: {gauge: {x: 333.3, y: -271.7, depth: 0, network: YY}}
  file: commented.txt
  files: [{file: STATIONS}]
output:
  seismograms: {formats: [csv, sac], quantities: [velocity]}
  maps: {enabled: false}
  model: true
checkpoint: {at_end: true}

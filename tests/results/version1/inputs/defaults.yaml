# The folder of this name has what version 1 of the formats left with --set end_time=1, and in `expected` what the same
# program wrote in one run to 2 s. Every later release must go on from it, so never write them anew.
# All its input is read as it was then, but each part of it now has another default.
projection: {origin: [31.25, -12.5]}
mesh:
  box:
    x: [-1000, 1000]
    y: [-1000, 1000]
    bottom: -1500
    layers: [{group: 2, top: 900, size: 1000}, {group: 1, top: ../boxes/hill.asc, size: 1000}]
order: 2
end_time: 2
materials:
  - {group: 1, file: with_q.csv, interpolation: layers}
  - {group: 2, rho: 1.25, vp: 340, vs: 0}
sources:
  - position: [130, -270, -840]
    moment_tensor: {xx: 1e15, yy: -2e15, zz: 1e15, xy: 3e15}
    time_function: {triangle: {center: 0.1, half_duration: 0.1}, low_pass: 3}
  - {file: fault.srf, origin_time: "2020-01-01T00:00:00"}
receivers: {interval: 0.05, file: surveyed.csv}
output:
  seismograms: {formats: [csv, sac, hdf5], quantities: [velocity]}
  surface: {interval: 0.9, variables: [velocity]}
checkpoint: {at_end: true}

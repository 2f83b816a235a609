# `stopped` has what this config left with --set end_time=0.5, in version 1 of the checkpoint's format. Every later
# release must go on from it, so never write it anew. It has something of each part of the fingerprint.
mesh: {file: two_cubes.msh}
order: 2
end_time: 1
time_stepping: {rate: 2, clusters: 2, dt: 0.01}
materials:
  - {group: 1, rho: 2500, vp: 4000, vs: 2000, qp: 80, qs: 40}
  - {group: 2, rho: 1.25, vp: 340, vs: 0}
attenuation: {band: [0.2, 10], reference_frequency: 2, mechanisms: 3}
sponge: {thickness: 400}
initial: {gaussian: {center: [500, 500, -500], sigma: 400}}
sources:
  - position: [330, 470, -400]
    moment_tensor: {xx: 1e12, yy: 2e12, zz: 3e12, xy: 4e12, yz: 5e12, xz: 6e12}
    time_function: {gaussian: {center: 0.5, sigma: 0.1}}
    origin_time: 2020-02-29T23:59:59.65
  - position: [620, 330, -710]
    force: [1e9, 0, 2e9]
    time_function: {brune: {corner_frequency: 5}, low_pass: {frequency: 4, causal: true}}
receivers:
  interval: 0.1
  points: {rock: [700, 200, -100], air: [200, 300, 50]}
output:
  seismograms: {formats: [csv, sac, hdf5], quantities: [pressure, displacement]}
  surface: {interval: 0.6, subdivisions: 1}
checkpoint: {at_end: true}

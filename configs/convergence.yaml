# A P wave and two S waves cross a periodic cube. summary.json gets their error against the exact solution.
# Halve the size, and the error falls by about 2 to the power of the order:
#
#   seissolc configs/convergence.yaml --set order=4 --set mesh.box.layers.0.size=125
#
# docs/initial.md has the whole study, also for fluids, Q and anisotropy.
mesh:
  box:
    x: [0, 1000]
    y: [0, 1000]
    bottom: 0
    layers:
      - {group: 1, top: 1000, size: 250}
boundaries: {sides: periodic, bottom: periodic, top: periodic}
order: 4
end_time: 0.125
materials:
  - {group: 1, rho: 2600, vp: 4000, vs: 2200}
initial:
  plane_waves:
    - {wave: p, cycles: [1, -1, 1]}
    - {wave: sv, cycles: [-1, 1, 1]}
    - {wave: sh, cycles: [1, 1, -1]}
output: {directory: ../out/convergence}

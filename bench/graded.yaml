# A short run with local time stepping, for bench/lts, which makes the mesh from graded.geo.
mesh: {file: graded.msh}
backend: simd
end_time: 0.07
lowest_order: 7 # All cells are alike, and run from the start.
time_stepping: {late_starts: false}
materials:
  - {group: 1, rho: 2700, vp: 6000, vs: 3464}
sources:
  - position: [0, 0, -2000]
    moment_tensor: {xy: 1e15}
    time_function: {gaussian: {center: 0.03, sigma: 0.006}}
receivers:
  interval: 0.002
  points: {near: [100, 100, -1900], surface: [500, 0, 0]}

# Air over hills, graded around a point and along the ground, for the figures in docs/meshes.md.
mesh:
  box:
    x: [-6000, 6000]
    y: [-6000, 6000]
    bottom: -13000
    frequency: 0.1
    layers:
      - {group: 2, top: 2000}
      - {group: 1, top: hills.asc, frequency: 4.7}
    refine:
      - {center: [0, 0, -6500], radius: 1000, frequency: 9.4}
      - {z: [0, 200], relative_to: 1, group: 2, frequency: 0.9}
order: 4
end_time: 1
materials:
  - {group: 1, rho: 2700, vp: 6000, vs: 3464}
  - {group: 2, rho: 1.225, vp: 340, vs: 0}

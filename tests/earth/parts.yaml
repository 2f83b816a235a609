# Air over rough ground, a lossy gradient by depth, and an anisotropic base.
mesh:
  box:
    x: [-1000, 1000]
    y: [-1000, 1000]
    bottom: -2000
    padding: false
    layers:
      - {group: 1, top: 800, size: 400}
      - {group: 2, top: parts.asc, size: 400}
      - {group: 3, top: -1200, size: 400}
order: 2
end_time: 1
attenuation: {band: [0.1, 10], reference_frequency: 1}
materials:
  - {group: 1, rho: 1.2, vp: 340, vs: 0}
  - group: 2
    table: [{depth: 0, vs: 300}, {depth: 250, vs: 900}, {depth: 250, vs: 1500}, {depth: 2000, vs: 3000}]
    relations: brocher
    qs_over_vs: 0.05
    qp_over_qs: 1.5
  - {group: 3, rho: 2700, vp: 6000, vs: 3400, thomsen: {epsilon: 0.1, gamma: 0.1, dip: 20}}

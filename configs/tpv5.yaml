# SCEC's benchmark TPV5: a spontaneous right-lateral rupture on an upright fault that reaches the ground.
# docs/rupture.md goes through it.
mesh:
  box:
    x: [-16000, 16000]
    y: [-4000, 4000]
    bottom: -16000
    layers:
      - {group: 1, top: 0, size: 3000}
    fault: {center: [0, 0, -7500], strike: 90, dip: 90, length: 30000, width: 15000, size: 500}
order: 4
precision: single
end_time: 12
materials:
  - {group: 1, rho: 2670, vp: 6000, vs: 3464}
faults:
  - traction:
      normal: -120e6
      # Three squares of 3 km, at a depth of 7.5 km. The middle one is over its strength, and starts the rupture.
      strike: >-
        70e6
        + 11.6e6 * (abs(x) < 1500 && abs(z + 7500) < 1500)
        + 8e6 * (abs(x + 7500) < 1500 && abs(z + 7500) < 1500)
        - 8e6 * (abs(x - 7500) < 1500 && abs(z + 7500) < 1500)
    slip_weakening: {static: 0.677, dynamic: 0.525, distance: 0.4}
receivers:
  interval: 0.01
  points:
    near_west: [-12000, 3000, 0]
    near_east: [12000, 3000, 0]
  on_faults:
    hypocenter: [0, 0, -7500]
    west: [-12000, 0, -7500]
    east: [12000, 0, -7500]
    ground: [0, 0, 0]
output: {directory: ../out/tpv5}

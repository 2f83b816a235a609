# Air over sediment over rock, with local time stepping, for bench/scaling, which sets the width of the box.
# Each 100 m by 100 m of ground has 144 cells.
mesh:
  box:
    x: [0, 2600]
    y: [0, 2600]
    bottom: -2000
    padding: false
    layers:
      - {group: 3, top: 400, size: 100}
      - {group: 2, top: 0, size: 100}
      - {group: 1, top: -1200, size: 100}
boundaries: {top: absorbing}
order: 4
end_time: 0.1
lowest_order: 7 # All cells are alike, and run from the start.
time_stepping: {rate: 2, late_starts: false}
materials:
  - {group: 1, rho: 2700, vp: 6000, vs: 3464}
  - {group: 2, rho: 2200, vp: 2800, vs: 1500}
  - {group: 3, rho: 1.225, vp: 340, vs: 0}
sources:
  - position: [130, 170, -110]
    moment_tensor: {xz: 1e15}
    time_function: {gaussian: {center: 0.05, sigma: 0.01}}
receivers:
  interval: 0.002
  points: {ground: [210, 220, 0], air: [130, 170, 20]}

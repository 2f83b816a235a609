# LOH.1: a point source under a 1 km layer (Day et al. 2001), with a Gaussian moment rate of sigma 0.2 s.
# docs/loh.md compares the seismograms with the frequency-wavenumber solution and the published one.
#
#   build/bin/seissolc configs/loh1.yaml --output out-loh1
#   scripts/loh.py loh1 out-loh1
mesh:
  box:
    x: [-1000, 7000]
    y: [-1000, 9000]
    bottom: -3000
    layers:
      - {group: 2, top: 0}
      - {group: 1, top: -1000}

end_time: 9.0

materials:
  - {group: 1, rho: 2700, vp: 6000, vs: 3464}
  - {group: 2, rho: 2600, vp: 4000, vs: 2000}

sources:
  - position: [0, 0, -2000]
    moment_tensor: {xy: 1.0e18}
    time_function:
      gaussian: {center: 1.2, sigma: 0.2}

receivers:
  interval: 0.01
  points:
    r2: [1200, 1600, 0]
    r5: [3000, 4000, 0]
    r10: [6000, 8000, 0]

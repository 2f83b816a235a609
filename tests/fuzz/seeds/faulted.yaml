# Gives the mesh of fault.par.
mesh:
  box: {x: [-1000, 1000], y: [-1000, 1000], bottom: -2000, padding: false, layers: [{group: 1, top: 0, size: 1000}],
        fault: {center: [0, 0, -1000], strike: 90, dip: 90, length: 1000, width: 1000, size: 1000}}
order: 2
end_time: 1
materials: [{group: 1, rho: 2500, vp: 4000, vs: 2000}]
faults: [{slip_weakening: {static: 0.6, dynamic: 0.4, distance: 1}}]

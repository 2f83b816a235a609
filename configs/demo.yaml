# A magnitude 3 thrust earthquake under a hill, and the sound that the moving ground sends into the air.
# Units are SI; x is east, y north and z up. Paths are relative to this file.
mesh:
  file: ../meshes/hill.msh # Rock (group 1) with a hill 400 m high, under air (group 2). The outer faces absorb.
order: 6
end_time: 15.0 # The ground is still by 8 s, and the sound takes longer to leave.
materials:
  - {group: 1, rho: 2400, vp: 2800, vs: 1600}
  - {group: 2, rho: 1.225, vp: 340, vs: 0}
sources:
  - position: [100, -50, -1100]
    strike: 30
    dip: 45
    rake: 90
    magnitude: 3.0
    time_function: {gaussian: {center: 3.2, sigma: 0.7}} # Slow enough for the cells of air to resolve.
receivers:
  interval: 0.01
  points:
    ground_summit: [0, 0, 350]
    ground_plain: [1400, 300, 0] # On the face between rock and air, and so in the rock.
    ground_slope: [-600, -500, 200]
    ground_far: [-1500, 1400, 0]
    air_summit: [0, 0, 700]
    air_plain: [1400, 300, 300]
output:
  directory: ../out/demo # Open report.html there in a browser.
  energy: {interval: 0.25}
  surface: {interval: 0.2, side: fluid} # The sound on the ground: open surface.xdmf in ParaView.

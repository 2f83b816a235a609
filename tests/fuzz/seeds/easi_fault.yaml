!ConstantMap
map: {rho: 2500, mu: 1e10, lambda: 2e10, plastCo: 1e6, bulkFriction: 0.8, s_xx: -1e8, s_yy: -1e8, s_zz: -1e8, s_xy: 4e7,
      s_yz: 0, s_xz: 0, Tnuc_n: 0, Tnuc_s: 1e7, Tnuc_d: 0, rs_a: 0.01, rs_sl0: 0.4, rs_srW: 0.1}

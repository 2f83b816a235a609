"""Velocities on the free surface of flat layers, by frequency-wavenumber integration.

For each frequency and wavenumber, the impedance of all that lies above and below is carried to the source's depth,
where the source is a jump in displacement and traction. Inside, z points down.
"""

import numpy as np
from scipy.special import erfc, jv


def matrix(rows):
    return np.stack([np.stack(np.broadcast_arrays(*row), -1) for row in rows], -2)


def waves(k, omega, material, shear, sign):
    """Displacements, tractions and vertical wavenumbers of the waves that go as exp(sign nu z)."""
    rho, vp, vs = material
    mu, p, s = rho * vs**2, np.sqrt(k**2 - (omega / vp) ** 2), np.sqrt(k**2 - (omega / vs) ** 2)
    if shear:
        return matrix([[1 + 0 * s]]), matrix([[sign * mu * s]]), s[:, None]
    bend = mu * (2 * k**2 - (omega / vs) ** 2)
    return (
        matrix([[1j * k, sign * s], [sign * p, -1j * k]]),
        matrix([[2j * mu * k * sign * p, bend], [bend, -2j * mu * k * sign * s]]),
        np.stack([p, s], -1),
    )


def cross(k, omega, thickness, material, shear, impedance, sign):
    """The impedance on the source's side of a layer, and what takes the displacement there to its far side."""
    u_away, t_away, nu = waves(k, omega, material, shear, sign)
    u_back, t_back, _ = waves(k, omega, material, shear, -sign)
    decay = np.exp(-nu * thickness)
    reflection = -np.linalg.solve(t_back - impedance @ u_back, t_away - impedance @ u_away)
    returned = decay[:, :, None] * reflection * decay[:, None, :]
    inverse = np.linalg.inv(u_away + u_back @ returned)
    return (t_away + t_back @ returned) @ inverse, (u_away + u_back @ reflection) * decay[:, None, :] @ inverse


def surface_response(k, omega, tops, materials, depth, shear):
    """What the jumps in displacement and in traction give at the surface."""
    spans = list(zip(tops, [*tops[1:], np.inf], materials, strict=True))
    u, t, _ = waves(k, omega, materials[-1], shear, -1)
    below, above, upwards = t @ np.linalg.inv(u), 0 * u, np.eye(u.shape[-1])
    for top, bottom, material in reversed(spans[:-1]):
        if bottom > depth:
            below, _ = cross(k, omega, bottom - max(top, depth), material, shear, below, -1)
    for top, bottom, material in spans:
        if top < depth:
            above, through = cross(k, omega, min(bottom, depth) - top, material, shear, above, 1)
            upwards = upwards @ through
    of_traction = upwards @ np.linalg.inv(below - above)
    return -of_traction @ below, of_traction


def velocities(tops, materials_at, depth, moment, force, spectrum, band, offsets, times):
    """[receiver][time][east, north, up]. `materials_at(omega)` gives each layer's rho, vp and vs, for exp(-i omega t).

    `moment` is 3 x 3 and `force` has 3, with z up; `spectrum(omega)` is the integral of g(t) exp(i omega t).
    """
    flip = np.array([1, 1, -1])
    moment, force = np.outer(flip, flip) * np.array(moment, float), flip * np.array(force, float)
    period = 2 * times[-1]
    omegas = 2 * np.pi * np.arange(int(band * period) + 1) / period + 7j / period
    speeds = np.abs(np.array(materials_at(omegas[-1])))
    offsets = np.array(offsets, float)
    distance, azimuth = np.hypot(*offsets.T), np.arctan2(offsets[:, 1], offsets[:, 0])
    step = 2 * np.pi / (4 * (speeds[:, 1].max() * times[-1] + distance.max()))
    # A shallow source's integrand hardly decays, and a smooth taper ends it once it only oscillates.
    tail = min(20 / depth, 200 / distance.min())
    all_k = step * (np.arange(int((1.3 * omegas[-1].real / speeds[:, 2].min() + tail) / step)) + 0.5)
    angles, modes = np.arange(8) * np.pi / 4, np.arange(-3, 4)
    along = np.stack([np.cos(angles), np.sin(angles), 0 * angles], -1)
    across, down = np.cross([0, 0, 1], along), np.array([0, 0, 1])
    bessel = jv(modes[:, None, None], distance[:, None] * all_k) * all_k * step / (2 * np.pi)
    turns = np.exp(1j * modes[:, None, None] * (azimuth[:, None] - angles + np.pi / 2)) / 8
    weights = np.einsum("mrk,mra->rka", bessel, turns)
    result = 0
    for i, omega in enumerate(omegas):
        materials = materials_at(omega)
        beyond = (all_k - 1.3 * omega.real / speeds[:, 2].min()) / tail
        k, taper = all_k[beyond < 1], erfc(12 * (beyond[beyond < 1] - 0.65)) / 2
        rho, vp, vs = materials[np.searchsorted(tops, depth) - 1]
        mu, stiff, push = rho * vs**2, rho * vp**2, -1j * omega * force
        radial = (along @ moment * along).sum(1) - (1 - 2 * mu / stiff) * moment[2, 2]
        ik = 1j * k[:, None]
        of_u, of_t = surface_response(k, omega, tops, materials, depth, False)
        in_plane = of_u @ np.array([along @ moment[2] / mu, 0 * angles + moment[2, 2] / stiff]) + of_t @ np.stack(
            np.broadcast_arrays(ik * radial - along @ push, -push[2]), 1
        )
        of_u, of_t = surface_response(k, omega, tops, materials, depth, True)
        sideways = of_u[:, 0] * (across @ moment[2]) / mu + of_t[:, 0] * (
            ik * (across @ moment * along).sum(1) - across @ push
        )
        field = in_plane[:, 0, :, None] * along + in_plane[:, 1, :, None] * down + sideways[..., None] * across
        at_receivers = (
            np.einsum("rka,kac->rc", weights[:, : len(k)], field * taper[:, None, None])
            * spectrum(omega)
            * (2 if i else 1)
            / period
        )
        result = result + (at_receivers[:, None] * np.exp(-1j * omega * times)[:, None]).real
    return result * flip

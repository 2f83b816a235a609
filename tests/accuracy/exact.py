"""Exact fields of point sources in unbounded media (Aki and Richards, chapter 4), summed over frequency."""

import numpy as np


def gaussian(center, sigma):
    """The integral of g(t) exp(i omega t)."""
    return lambda omega: np.exp(1j * omega * center - (omega * sigma) ** 2 / 2)


def constant_q(speed, q, reference):
    """Kjartansson's complex speed, for exp(-i omega t), whose phase speed is `speed` at the reference frequency."""
    gamma = np.arctan(1 / q) / np.pi
    return lambda omega: speed * np.cos(np.pi * gamma / 2) * (-1j * omega / (2 * np.pi * reference)) ** gamma


def in_time(response, spectrum, band, times):
    period = 2 * times[-1]
    omegas = 2 * np.pi * np.arange(int(band * period) + 1) / period + 9j / period
    terms = np.array([response(omega) * spectrum(omega) * (2 if i else 1) for i, omega in enumerate(omegas)])
    return (np.exp(-1j * np.outer(times, omegas)) @ terms.reshape(len(omegas), -1)).real / period


def green(omega, material, offset):
    """The displacement for a unit force."""
    rho, vp, vs = material
    r = np.linalg.norm(offset)
    along = np.outer(offset, offset) / r**2

    def second_derivatives(k):
        return np.exp(1j * k * r) / r**3 * ((3 * along - np.eye(3)) * (1 - 1j * k * r) - (k * r) ** 2 * along)

    s_wave = (omega / vs) ** 2 * np.exp(1j * omega * r / vs) / r * np.eye(3)
    return (s_wave + second_derivatives(omega / vs) - second_derivatives(omega / vp)) / (4 * np.pi * rho * omega**2)


def solid_velocity(material_at, offset, moment, force, spectrum, band, times):
    offset, moment = np.array(offset, float), np.array(moment, float)
    step = 1e-4 * np.linalg.norm(offset)

    def response(omega):
        material = material_at(omega)
        slopes = [
            green(omega, material, offset - step * e) - green(omega, material, offset + step * e) for e in np.eye(3)
        ]
        of_moment = sum(slope @ moment[:, q] for q, slope in enumerate(slopes)) / (2 * step)
        return of_moment - 1j * omega * green(omega, material, offset) @ np.array(force, float)

    return in_time(response, spectrum, band, times)


def blast_pressure(speed, distance, strength, spectrum, band, times):
    def response(omega):
        return -1j * omega * strength * np.exp(1j * omega * distance / speed) / (4 * np.pi * speed**2 * distance)

    return in_time(response, spectrum, band, times)

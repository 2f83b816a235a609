"""A uniform fault without end sends plane waves away and gets none back. Its slip rate then obeys
eta V = load - strength, with eta = Z / 2, which an ODE solver integrates here for each law."""

import json
from pathlib import Path

import numpy as np
import slab
from running import read, run
from scipy.integrate import cumulative_trapezoid, solve_ivp
from scipy.optimize import brentq

RHO, VS, END = 2500, 3000, 0.3
ETA, PRESSURE, WIDTH = RHO * VS / 2, 100e6, 600
slab.write("slab.h5", [[0, 300, WIDTH]] * 2, np.arange(-1200, 1201, 100))
Path("slab.yaml").write_text(f"""
mesh: {{file: slab.h5}}
order: 4
end_time: {END}
time_stepping: {{rate: 1}}
materials: [{{group: 1, rho: {RHO}, vp: 5200, vs: {VS}}}]
receivers: {{interval: 0.002, points: {{above: [200, 250, 300]}}, on_faults: {{middle: [200, 250, 0]}}}}
output: {{energy: {{interval: {END}}}, rupture: {{interval: 0.005}}}}
""")


def slide(name, fault, *settings):
    folder = run("slab.yaml", name, f"faults=[{json.dumps(fault)}]", *settings)
    return folder, read(folder / "fault_receivers/middle.csv")


def expect_near(found, expected, tolerance, what):
    difference = np.linalg.norm(found - expected) / np.linalg.norm(expected)
    print(f"{what}: {difference:.1e}")
    assert difference < tolerance, what


def integrate(slope, start, times):
    return solve_ivp(slope, (0, END), start, "LSODA", times, rtol=1e-9, atol=1e-12).y


def check_slip_weakening():
    law = {"static": 0.6, "dynamic": 0.5, "distance": 0.2, "cohesion": 1e6}
    load = {"normal": -PRESSURE, "strike": 0.6 * 63e6, "dip": -0.8 * 63e6}

    def strength(slip):
        return 1e6 + PRESSURE * (0.6 - 0.1 * min(slip / 0.2, 1))

    folder, record = slide("weakening", {"traction": load, "slip_weakening": law})
    (slip,) = integrate(lambda _, y: [(63e6 - strength(y[0])) / ETA], [0], record["t"])
    assert slip[-1] > 0.4
    expect_near(
        np.array([record["slip_strike"], record["slip_dip"]]), np.outer([0.6, -0.8], slip), 1e-2, "slip weakening"
    )

    # No wave has left yet, so the rock holds all the work that friction has not taken.
    last = read(folder / "rupture.csv")[-1]
    expect_near(last["load_work"] - last["friction_work"], read(folder / "energy.csv")["total"][-1], 1e-2, "the budget")
    expect_near(last["moment"], RHO * VS**2 * WIDTH**2 * slip[-1], 1e-2, "the moment")
    expect_near(last["moment_rate"], RHO * VS**2 * WIDTH**2 * 12e6 / ETA, 1e-2, "its rate")

    def regularized(_, y):
        rate = (63e6 - y[1]) / ETA
        return [rate, (rate + 1) / 0.1 * (strength(y[0]) - y[1])]

    law |= {"relaxation_length": 0.1, "reference_rate": 1}
    _, record = slide("regularized", {"traction": load, "regularized_slip_weakening": law})
    delayed, _ = integrate(regularized, [0, 61e6], record["t"])
    assert delayed[-1] < 0.95 * slip[-1]
    expect_near(np.hypot(record["slip_strike"], record["slip_dip"]), delayed, 1e-2, "regularized")


A, B, F0, V0, DISTANCE, FIRST_RATE, SHEAR = 0.01, 0.02, 0.6, 1e-6, 0.05, 0.3, 65e6
RATE_AND_STATE = {"a": A, "b": B, "f0": F0, "v0": V0, "distance": DISTANCE, "initial_rate": FIRST_RATE}
FAST = RATE_AND_STATE | {"weak": 0.45, "weak_rate": 0.5}
LOAD = {"normal": -PRESSURE, "strike": SHEAR}


def fast_steady(rate):
    slow = F0 + (A - B) * np.log(rate / V0)
    friction = 0.45 + (slow - 0.45) / (1 + (rate / 0.5) ** 8) ** 0.125
    return A * np.log(2 * V0 / rate * np.sinh(friction / A))


EVOLUTIONS = {
    "ageing": lambda rate, psi: B * V0 / DISTANCE * (np.exp((F0 - psi) / B) - rate / V0),
    "slip_law": lambda rate, psi: -rate / DISTANCE * (psi - F0 + B * np.log(rate / V0)),
    "fast_weakening": lambda rate, psi: -rate / DISTANCE * (psi - fast_steady(rate)),
}


def rate_of(psi):
    def excess(rate):
        return SHEAR - ETA * rate - PRESSURE * A * np.arcsinh(rate / 2 / V0 * np.exp(psi / A))

    return brentq(excess, 0, 100, xtol=1e-14)


def check_rate_and_state(name, precision):
    def slope(_, y):
        rate = rate_of(y[1])
        return [rate, EVOLUTIONS[name](rate, y[1])]

    law = FAST if name == "fast_weakening" else RATE_AND_STATE
    _, record = slide(name + precision, {"traction": LOAD, name: law}, f"precision={precision}")
    slip, state = integrate(slope, [0, A * np.log(2 * V0 / FIRST_RATE * np.sinh(SHEAR / PRESSURE / A))], record["t"])
    assert slip[-1] > 2 * DISTANCE
    expect_near(record["slip_strike"], slip, 1e-2, f"{name} in {precision}")
    expect_near(record["state"] - state[0], state - state[0], 1e-2, "its state")


def check_pressurization():
    """Against the Green's function of diffusion from a Gaussian zone, for the heat that the run has made."""
    thermal, hydraulic, capacity, per_kelvin, width = 1e-4, 1e-3, 2.7e6, 1e5, 0.01
    pores = {"thermal_diffusivity": thermal, "hydraulic_diffusivity": hydraulic, "heat_capacity": capacity}
    pores |= {"pressure_per_kelvin": per_kelvin, "half_width": width, "temperature": 400, "pressure": 20e6}
    load = LOAD | {"normal": -PRESSURE - 20e6}
    _, record = slide("pores", {"traction": load, "fast_weakening": FAST | {"thermal_pressurization": pores}})
    times = record["t"]
    heat = np.diff(record["slip_strike"]) * (record["traction_strike"][1:] + record["traction_strike"][:-1]) / 2
    ages = times[:, None] - (times[1:] + times[:-1]) / 2

    def spread(diffusivity):
        return (ages > 0) / np.sqrt(2 * np.pi * (width**2 + 2 * diffusivity * abs(ages))) @ heat / capacity

    rise = per_kelvin * (hydraulic * spread(hydraulic) - thermal * spread(thermal)) / (hydraulic - thermal)
    assert rise[-1] > 0.2 * PRESSURE
    expect_near(record["temperature"] - 400, spread(thermal), 1e-2, "the temperature")
    expect_near(record["pore_pressure"] - 20e6, rise, 1e-2, "the pore pressure")
    expect_near(record["traction_strike"], record["friction"] * (PRESSURE - rise), 1e-2, "the strength")


def check_imposed(name, law, slip_at):
    """The front moves by half the slip, as late as an S wave takes to get there."""
    folder, record = slide(name, {"imposed_slip": law | {"strike": 2, "start": 0.01}})
    expect_near(record["slip_strike"], 2 * slip_at(record["t"] - 0.01), 1e-2, name)
    above = read(folder / "receivers/above.csv")
    moved = cumulative_trapezoid(above["vx"], above["t"], initial=0)
    expect_near(moved, slip_at(above["t"] - 0.01 - 300 / VS), 1e-2, "its wave")


def yoffe_slip(times):
    x = np.clip((times[:, None] - np.linspace(0, 0.08, 401)) / 0.1, 0, 1)
    triangle = np.bartlett(401)
    return 2 / np.pi * (np.arcsin(np.sqrt(x)) + np.sqrt(x * (1 - x))) @ triangle / triangle.sum()


def bell_slip(times):
    x = np.clip(times / 0.2, 1e-9, 1)
    return np.exp((x - 1) ** 2 / (x * (x - 2)))


def check_extremes():
    """A sudden load, a barrier that is forced to break, and a fault that strengthens so much that it has no steady
    friction when slow."""
    locked = {"static": 1e8, "dynamic": 0.5, "distance": 1e9}
    short = "end_time=0.03", "precision=single"
    _, record = slide(
        "sudden", {"traction": LOAD, "nucleation": {"duration": 1e-5, "dip": 1e6}, "slip_weakening": locked}, *short
    )
    expect_near(record["traction_dip"][-1], 1e6, 1e-6, "a sudden load")
    _, record = slide("barrier", {"traction": LOAD, "slip_weakening": locked | {"forced_time": 0.01}}, *short)
    expect_near(record["rate_strike"][-1], (SHEAR - 0.5 * PRESSURE) / ETA, 3e-2, "a forced barrier")
    _, record = slide("border", {"traction": LOAD, "fast_weakening": FAST | {"a": 0.06, "initial_rate": 1e-16}}, *short)
    expect_near(record["traction_strike"][-1], SHEAR, 1e-6, "a strong border")


check_extremes()
check_slip_weakening()
for law in EVOLUTIONS:
    check_rate_and_state(law, "double")
check_rate_and_state("ageing", "single")
check_pressurization()
check_imposed("yoffe", {"rise_time": 0.1, "smoothing_time": 0.04}, yoffe_slip)
check_imposed("gaussian", {"rise_time": 0.2, "pulse": "gaussian"}, bell_slip)

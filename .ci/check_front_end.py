#!/usr/bin/python3
"""Check that openEMS's Python front end gets its own figures from our files.

usage: check_front_end.py CASE_DIR RESULT_DIR

The case is an antenna with one 50-ohm lumped port and a far-field box around the
origin. Its expected.json holds the figures that openEMS's files give.
Needs Debian's python3-openems. Exit status: 0 if all figures agree, otherwise 1.
"""

import json
import math
import sys
import tempfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy  # type: ignore[import-not-found]
from CSXCAD import ContinuousStructure  # type: ignore[import-not-found]
from openEMS.nf2ff import nf2ff  # type: ignore[import-not-found]
from openEMS.ports import LumpedPort  # type: ignore[import-not-found]

# The front end still uses aliases that NumPy has dropped.
numpy.float, numpy.complex, numpy.int = float, complex, int

FACES = ("xn", "xp", "yn", "yp", "zn", "zp")
# openEMS's source never quite stops and its absorber reflects about -50 dB, which
# moves S11 by up to 3e-3. Each tolerance is what that does to the figure.
TOLERANCES = {
    "s11_min_GHz": 0.002,
    "s11_min_dB": 0.2,
    "input_resistance_ohm": 1.0,
    "input_reactance_ohm": 1.0,
    "dmax_dBi": 0.02,
    "radiated_over_accepted": 0.005,
}


def link_as_python_names(results: Path, folder: Path) -> None:
    """The cases name their files as Octave does."""
    names = {"port_ut_1": "port_ut1", "port_it_1": "port_it1"}
    for field in "EH":
        for number, face in enumerate(FACES):
            names[f"nf2ff_{field}_{number}.h5"] = f"nf2ff_{field}_{face}.h5"
    for link, name in names.items():
        (folder / link).symlink_to((results / name).resolve(strict=True))


def excited_band(model: Path) -> list[float]:
    """In steps of 1 MHz."""
    pulse = next(ElementTree.parse(model).iter("FDTD")).findall("Excitation")[0]
    centre, half = (round(float(pulse.attrib[key]) / 1e6) for key in ("f0", "fc"))
    return [1e6 * step for step in range(centre - half, centre + half + 1)]


def read_port(folder: Path, frequencies: list[float]) -> Any:
    structure = ContinuousStructure()
    port = LumpedPort(structure, 1, 50, [0, 0, 0], [0, 0, 1], "z")
    port.CalcPort(str(folder), frequencies)
    return port


def read_far_field(folder: Path, frequency: float) -> Any:
    structure = ContinuousStructure()
    box = nf2ff(structure, "nf2ff", [-1, -1, -1], [1, 1, 1])
    theta, phi = list(range(0, 181, 5)), list(range(0, 361, 5))
    return box.CalcNF2FF(str(folder), frequency, theta, phi)


def measure(kind: str, frequencies: list[float], folder: Path) -> float:
    port = read_port(folder, frequencies)
    if kind.startswith("s11_min"):
        depth, frequency = min(zip(abs(port.uf_ref / port.uf_inc), frequencies))
        return frequency / 1e9 if kind.endswith("GHz") else 20 * math.log10(depth)
    if kind.startswith("input"):
        impedance = complex(port.uf_tot[0] / port.if_tot[0])
        return impedance.real if "resistance" in kind else impedance.imag
    far_field = read_far_field(folder, frequencies[0])
    if kind == "dmax_dBi":
        return 10 * math.log10(far_field.Dmax[0])
    return float(far_field.Prad[0] / port.P_acc[0])


def main(case: Path, results: Path) -> int:
    figures = json.loads((case / "expected.json").read_text())["figures"]
    band = excited_band(case / "model.xml")
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        link_as_python_names(results, Path(folder))
        for name, figure in figures.items():
            kind, _, place = name.partition("_at_")
            frequencies = [1e9 * float(place.removesuffix("_GHz"))] if place else band
            found = measure(kind, frequencies, Path(folder))
            agrees = abs(found - figure["openems"]) <= TOLERANCES[kind]
            failures += not agrees
            verdict = "ok" if agrees else "FAIL"
            print(f"{name:<36}{verdict:<6}{found:<10.5g}against {figure['openems']}")
    return 1 if failures else 0


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))

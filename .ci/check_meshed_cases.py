#!/usr/bin/env python3
"""Solve the finite-element reference cases with the program, and check the answers.

CASES holds fem/, meshes/ and palace/spheres/, each with the figures that other solvers
or theory give. Needs only the standard library.
Exit status: 0 if all figures agree, otherwise 1.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

CELSIUS = 273.15
ORDERS = (1, 2, 3)

Json = dict[str, Any]
Number = float | list[float]


@dataclass
class Finding:
    what: str
    holds: bool
    detail: str = ""


@dataclass
class Reply:
    status: int
    errors: str
    results: Json


Findings = Iterator[Finding]
Solve = Callable[[Json], Reply]


class RefusedError(Exception):
    pass


def toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{k}" = {toml(v)}' for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def run(program: Path, device: str, model: Json) -> Reply:
    with tempfile.TemporaryDirectory() as name:
        file, out = Path(name, "model.toml"), Path(name, "out")
        text = "".join(f"{key} = {toml(value)}\n" for key, value in model.items())
        file.write_text(text, encoding="utf-8")
        command = [str(program), "run", str(file), "-o", str(out), "--device", device]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        results = read(out / "results.json") if done.returncode == 0 else {}
        return Reply(done.returncode, done.stderr, results)


def read(file: Path) -> Json:
    found: Json = json.loads(file.read_text(encoding="utf-8"))
    return found


def solved(solve: Solve, model: Json) -> Json:
    reply = solve(model)
    if reply.status != 0:
        raise RefusedError(f"status {reply.status}: {reply.errors.strip()}")
    return reply.results


def near(what: str, found: Number, expected: Number, tolerance: float) -> Finding:
    """The tolerance is relative, and for a vector to its length."""
    ours, theirs = ([x] if not isinstance(x, list) else x for x in (found, expected))
    error = math.dist(ours, theirs) / math.hypot(*theirs)
    detail = f"{found} against {expected}: off by {error:.1e} of {tolerance:g} allowed"
    return Finding(what, error <= tolerance, detail)


def refused(reply: Reply, *words: str) -> Finding:
    named = all(word in reply.errors for word in words)
    return Finding("refusal", reply.status == 2 and named, reply.errors.strip())


def one_body(folder: Path, case: Json, study: Json, point: list[float]) -> Json:
    ((region, constants),) = case["materials"].items()
    material = {
        key.replace("conductivity", "thermal_conductivity"): value
        for key, value in constants.items()
    }
    return {
        "study": study,
        "mesh": {"file": str(folder / "mesh.msh")},
        "materials": {"solid": material},
        "regions": {region: "solid"},
        "monitors": [{"kind": "point", "name": "probe", "at": point}],
    }


def supports(case: Json) -> list[Json]:
    return [
        {"kind": "fixed", "on": entry["on"], "axes": [u[1] for u in entry["fix"]]}
        for entry in case["boundary_conditions"]
    ]


def check_loaded_body(results: Json, same: Json, tolerance: float) -> Findings:
    lift = sum(force[2] for force in results["reactions"].values())
    yield near("reaction", lift, same["total_reaction_z"], tolerance)
    yield near("energy", results["strain_energy"], same["strain_energy"], tolerance)


def check_le10(folder: Path, solve: Solve) -> Findings:
    case = read(folder / "expected.json")
    model = one_body(folder, case, {"kind": "elasticity"}, case["point_D"])
    (load,) = case["loads"]
    pressure = {"kind": "pressure", "on": load["on"], "value": load["pressure"]}
    results = solved(solve, model | {"boundaries": [*supports(case), pressure]})
    probe, same = results["monitors"]["probe"], case["same_mesh"]["order_2"]
    published, tolerance = case["published"], same["rel_tol"]
    yield near("unknowns", results["mesh"]["unknowns"], same["unknowns"], 0)
    yield near("motion", probe["displacement"], same["displacement_at_D"], tolerance)
    yield from check_loaded_body(results, same, tolerance)
    stress, allowed = published["sigma_yy_at_D"], published["rel_tol_order_2"]
    yield near("stress", probe["stress"][1][1], stress, allowed)


def check_t4(folder: Path, order: int, solve: Solve) -> Findings:
    case = read(folder / "expected.json")
    model = one_body(folder, case, {"kind": "heat", "order": order}, case["point_E"])
    hot, cooled, insulated = case["boundary_conditions"]
    model["boundaries"] = [
        {"kind": "temperature", "on": hot["on"], "value": f"{hot['temperature']} degC"},
        {"kind": "heat-flux", "on": insulated["on"], "value": insulated["flux"]},
        {
            "kind": "convection",
            "on": cooled["on"],
            "coefficient": cooled["h"],
            "ambient": f"{cooled['ambient']} degC",
        },
    ]
    results = solved(solve, model)
    at_e = results["monitors"]["probe"]["temperature"] - CELSIUS
    flows, series = results["heat_flows"], case["analytic"]
    same = case["same_mesh"][f"order_{order}"]
    yield near("unknowns", results["mesh"]["unknowns"], same["unknowns"], 0)
    for other, tolerance in (
        (same, same["rel_tol"]),
        (series, series[f"rel_tol_order_{order}"]),
    ):
        yield near("temperature", at_e, other["T_at_E"], tolerance)
        yield near("heat in", flows[hot["on"]], other["heat_flow_w"], tolerance)
        yield near("heat out", -flows[cooled["on"]], other["heat_flow_w"], tolerance)


def check_bending(folder: Path, order: int, load: str, solve: Solve) -> Findings:
    case = read(folder / "expected.json")
    study, boundaries = {"kind": "elasticity", "order": order}, supports(case)
    given = case["load_cases"][load]
    if load == "gravity":
        study["gravity"] = given["acceleration"]
    else:
        boundaries += [{"kind": "traction", "on": "tip", "value": given["traction"]}]
    model = one_body(folder, case, study, case["probe"]) | {"boundaries": boundaries}
    results = solved(solve, model)
    sag = results["monitors"]["probe"]["displacement"][2]
    same, beam = case["same_mesh"][f"order_{order}"], case["analytic"]
    yield near("unknowns", results["mesh"]["unknowns"], same["unknowns"], 0)
    yield near("sag", sag, same[load]["uz_at_probe"], same["rel_tol"])
    yield from check_loaded_body(results, same[load], same["rel_tol"])
    if order == 1:
        yield Finding("warning of locking", bool(results["warnings"]))
    else:
        yield near("beam theory", sag, beam[f"{load}_uz"], beam["rel_tol_order_2"])


def check_modes(folder: Path, order: int, solve: Solve) -> Findings:
    case = read(folder / "expected.json")
    study = {"kind": "vibration", "order": order} | case["load_cases"]["modes"]
    model = one_body(folder, case, study, case["probe"])
    modes = solved(solve, model | {"boundaries": supports(case)})["modes"]
    found = [mode["frequency"] for mode in modes]
    same, beam = case["same_mesh"][f"order_{order}"], case["analytic"]
    for ours, theirs in zip(found, same["frequencies_hz"], strict=True):
        yield near("frequency", ours, theirs, same["rel_tol"])
    if order == 2:
        for ours, theirs in zip(found, beam["frequencies_hz"], strict=False):
            yield near("beam theory", ours, theirs, beam["rel_tol_order_2"])


def check_spheres(folder: Path, order: int, solve: Solve) -> Findings:
    same = read(folder / "same-mesh.json")
    model = {
        "length_unit": "cm",
        "study": {"kind": "electrostatics", "order": order},
        "mesh": {"file": str(folder / "mesh" / "spheres.msh")},
        "boundaries": [
            {"kind": "ground", "on": "farfield"},
            {"kind": "terminal", "on": "sphere_a"},
            {"kind": "terminal", "on": 4},
        ],
    }
    matrix = solved(solve, model)["capacitance"]["matrix"]
    for row, expected in zip(matrix, same["capacitance_f"][f"order_{order}"]):
        for ours, theirs in zip(row, expected, strict=True):
            yield near("capacitance", ours, theirs, same["rel_tol"])


def two_blocks(file: Path, order: int) -> Json:
    left, right, inlet, outlet = "left", "right", "inlet", "outlet"
    if "names-with-spaces" in file.name:
        left, right = "left block", "right block, \N{GREEK SMALL LETTER EPSILON}=4"
        inlet, outlet = "port 1", "port 2 (50 Ohm)"
    return {
        "study": {"kind": "heat", "order": order},
        "mesh": {"file": str(file)},
        "materials": {f"k{k}": {"thermal_conductivity": k} for k in (1, 4)},
        "regions": {left: "k1", right: "k4"},
        "boundaries": [
            {"kind": "temperature", "name": "in", "on": inlet, "value": "1 degC"},
            {"kind": "temperature", "name": "out", "on": outlet, "value": "0 degC"},
        ],
        "monitors": [{"kind": "point", "name": "joint", "at": [1, 0.4, 0.3]}],
    }


def check_flow(results: Json, flow: float, at_joint: float) -> Findings:
    """Every order holds the exact field, so only the solver's tolerance is left."""
    temperature = results["monitors"]["joint"]["temperature"] - CELSIUS
    yield near("flow", results["heat_flows"]["in"], flow, 1e-6)
    yield near("temperature", temperature, at_joint, 1e-6)


def check_without_groups(model: Json, solve: Solve) -> Findings:
    cause = "SaveAll" if "saveall" in model["mesh"]["file"] else "group"
    yield refused(solve(model), cause)
    for boundary, x in zip(model["boundaries"], (0, 3), strict=True):
        boundary["on"] = {"box": {"from": [x, 0, 0], "to": [x, 1, 1]}}
    whole = model | {"regions": {}, "domain": {"background": "k1"}}
    yield from check_flow(solved(solve, whole), 1 / 3, 2 / 3)


def check_saved_mesh(file: Path, solve: Solve) -> Findings:
    """The expectations are those of the README beside the files."""
    name, model = file.stem, two_blocks(file, 2)
    if name.endswith(("no-groups", "v22-saveall")):
        yield from check_without_groups(model, solve)
    elif name.endswith(("surface-only", "no-volume-group")):
        yield refused(solve(model), "no volume elements")
    elif "mixed" in name:
        yield refused(solve(model), "hexahedr", "prism", "pyramid")
    elif name.endswith("unfused"):
        errors = solve(model).errors
        yield Finding("warning of pieces", "BooleanFragments" in errors, errors)
    else:
        for order in ORDERS:
            yield from check_flow(solved(solve, two_blocks(file, order)), 2 / 3, 1 / 3)
    if name.endswith("overlapping-groups"):
        model["regions"]["all"] = "k4"
        yield refused(solve(model), '"all"', '"left"')


def all_checks(cases: Path) -> dict[str, Callable[[Solve], Findings]]:
    checks: dict[str, Callable[[Solve], Findings]] = {}
    spheres, beam = cases / "palace/spheres", cases / "fem/cantilever"
    for order in reversed(ORDERS):
        checks[f"spheres, order {order}"] = partial(check_spheres, spheres, order)
    checks["nafems-le10"] = partial(check_le10, cases / "fem/nafems-le10")
    for order in (1, 2):
        tag = f"order {order}"
        checks[f"nafems-t4, {tag}"] = partial(check_t4, cases / "fem/nafems-t4", order)
        checks[f"cantilever modes, {tag}"] = partial(check_modes, beam, order)
        for load in ("tip_load", "gravity"):
            bending = partial(check_bending, beam, order, load)
            checks[f"cantilever {load}, {tag}"] = bending
    for name in read(cases / "meshes/expected.json"):
        checks[name] = partial(check_saved_mesh, cases / "meshes" / name)
    return checks


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--device", choices=("cpu", "gpu"), default="cpu")
    parser.add_argument("--jobs", type=int, default=1, help="cases at a time")
    parser.add_argument("--only", default="", help="a part of the cases' names")
    parser.add_argument("--verbose", action="store_true", help="show every figure")
    options = parser.parse_args()
    solve = partial(run, options.program.resolve(), options.device)
    checks = all_checks(options.cases.resolve())

    def findings_of(name: str) -> list[Finding]:
        try:
            return list(checks[name](solve))
        except RefusedError as error:
            return [Finding("run", False, str(error))]

    names, failures = [name for name in checks if options.only in name], 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for name, findings in zip(names, pool.map(findings_of, names), strict=True):
            passed = all(finding.holds for finding in findings)
            failures += not passed
            print("ok  " if passed else "FAIL", name, flush=True)
            for finding in findings:
                if options.verbose or not finding.holds:
                    print(f"       {finding.what}: {finding.detail}")
    print(f"{len(names) - failures} of {len(names)} cases pass on the {options.device}")
    return 1 if failures or not names else 0


if __name__ == "__main__":
    sys.exit(main())

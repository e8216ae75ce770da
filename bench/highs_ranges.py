"""Each row's best and worst rank with every weight from 80 to 120, by a MILP solver on all cores."""

import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import Bounds, LinearConstraint, milp  # type: ignore[import-untyped]

LOW, HIGH = 80, 120
SHEET = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1, dtype=np.int64)


def most_met(forms: NDArray[np.int64], least: int) -> int:
    """How many of the forms one weighting can bring to `least` or more."""
    lowest, highest = (pick(forms * LOW, forms * HIGH).sum(axis=1) for pick in (np.minimum, np.maximum))
    always, is_open = int((lowest >= least).sum()), (lowest < least) & (highest >= least)
    count, projects = int(is_open.sum()), forms.shape[1]
    if not count:
        return always
    # A switch that is on forces its form up; one that is off asks no more than it always gives.
    rows = np.hstack([forms[is_open], np.diag(lowest[is_open] - least)])
    solved = milp(
        np.r_[np.zeros(projects), -np.ones(count)],
        constraints=LinearConstraint(rows, lowest[is_open], np.inf),
        integrality=np.ones(projects + count),
        bounds=Bounds(np.r_[[LOW] * projects, [0] * count], np.r_[[HIGH] * projects, [1] * count]),
        options={"mip_rel_gap": 0},
    )
    if not solved.success:
        raise SystemExit(solved.message)
    return always + round(-float(solved.fun))


def ends(who: int) -> str:
    leads = np.delete(SHEET[:, 1:] - SHEET[who, 1:], who, axis=0)
    return f"{SHEET[who, 0]},{len(SHEET) - most_met(-leads, 0)},{1 + most_met(leads, 1)},yes"


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        print("\n".join(pool.map(ends, range(len(SHEET)))))

"""The rows of the numeric example: synthetic patients of an invented diabetes clinic.

The directions and units are a clinician's, but the sizes of the effects are made up.
"""

import numpy as np

from bandoler_gui.support.arrays import Floats

_EXERCISE = ("never", "rarely", "sometimes", "often")
_BLANK_SHARE = 0.04


def patients(rows: int = 400, seed: int = 0) -> dict[str, list[str]]:
    """Each column's cells, as a clinic would record them."""
    random = np.random.default_rng(seed)

    def noise(spread: float) -> Floats:
        return random.normal(0, spread, rows)

    def cells(numbers: Floats, decimals: int = 0, blank: float = 0.0) -> list[str]:
        pairs = zip(numbers, random.random(rows) < blank, strict=True)
        return ["" if is_blank else f"{number:.{decimals}f}" for number, is_blank in pairs]

    age = 30 + 58 * random.beta(3.2, 2.8, rows)
    is_male = random.random(rows) < 0.54
    exercise = random.choice(len(_EXERCISE), rows, p=[0.22, 0.3, 0.28, 0.2])
    sleep = 7 + noise(1.15)
    bmi = 33 * np.exp(-0.065 * exercise + noise(0.12))
    # Both short and long sleep go with a high HbA1c.
    hba1c = 50 + 0.9 * (bmi - 30) + 22 * (1 - np.exp(-((sleep - 7) ** 2) / 4)) + noise(6)
    pressure = 136 + 0.65 * (age - 60) + 1.2 * (bmi - 30) + noise(10)
    triglycerides = 1.7 * np.exp(0.065 * (bmi - 30) + noise(0.5))
    hdl = 1.35 * np.exp(-0.17 * is_male - 0.16 * np.log(triglycerides / 1.7) + noise(0.15))
    egfr = 80 - 0.8 * (age - 60) - 0.35 * (pressure - 136) + noise(10)
    log_odds = -1.1 + 0.11 * (hba1c - 56) + 0.06 * (pressure - 136)
    has_retinopathy = random.logistic(size=rows) < log_odds
    return {
        "Age (years)": cells(age),
        "Sex": np.where(is_male, "male", "female").tolist(),
        "Exercise": [_EXERCISE[level] for level in exercise],
        "Sleep (hours)": cells(sleep, 1),
        "BMI (kg/m²)": cells(bmi, 1),
        "HbA1c (mmol/mol)": cells(hba1c),
        "Systolic BP (mmHg)": cells(pressure),
        "Triglycerides (mmol/L)": cells(triglycerides, 2, _BLANK_SHARE),
        "HDL (mmol/L)": cells(hdl, 2, _BLANK_SHARE),
        "eGFR (mL/min)": cells(egfr, 0, _BLANK_SHARE),
        "Retinopathy": np.where(has_retinopathy, "yes", "no").tolist(),
    }

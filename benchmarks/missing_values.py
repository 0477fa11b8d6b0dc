"""Synthetic tables with blank cells: false arcs, true arcs, and the bias of probabilities."""

from collections.abc import Mapping, Sequence
from time import process_time

import numpy as np
import pyarrow as pa

from bandoler_gui import Settings, Study
from bandoler_gui.data.options import ImportOptions
from benchmarks import judge
from benchmarks.printing import print_header, print_row
from benchmarks.worlds import KINDS, world

COLUMN_KINDS = ("2 states", "3 states", "5 states", "scale", "number", "zeros")


def blanked(columns: Mapping[str, np.ndarray], share: float, seed: int) -> pa.Table:
    """The columns, with this share of their cells missing completely at random."""
    random = np.random.default_rng([seed, 2])
    return pa.table(
        {name: pa.array(c, mask=random.random(len(c)) < share) for name, c in columns.items()}
    )


def independent(kind: str, rows: int, seed: int, variables: int = 20) -> dict[str, np.ndarray]:
    """Independent columns of one of `COLUMN_KINDS`, or of them all in turn for "mixture"."""
    random, columns = np.random.default_rng(seed), {}
    for place in range(variables):
        own = COLUMN_KINDS[place % len(COLUMN_KINDS)] if kind == "mixture" else kind
        column = random.normal(size=rows)
        if own == "zeros":
            column = np.floor(20 * column.clip(0))
        elif own == "scale":
            column = 1 + np.searchsorted([-1.3, -0.45, 0.45, 1.3], column)
        elif own != "number":
            column = random.choice(list("abcde")[: int(own[0])], rows)
        columns[f"x{place}"] = column
    return columns


def measure_blanks(seeds: Sequence[int]) -> None:
    """False arcs from blanks, true ones despite them, and the bias where they are not at random."""
    false_arcs((300, 2_000), seeds)
    true_arcs(KINDS, 5_000, 0.2, seeds)
    missing_at_random(20_000, seeds)


def false_arcs(sizes: Sequence[int], seeds: Sequence[int]) -> None:
    """Twenty independent columns, of which 30%, 40% and 50% are blank by turns."""
    title = "Arcs: mean · most · highest confidence"
    print_header(title, "Columns", *(f"{rows:,} rows" for rows in sizes))
    for kind in (*COLUMN_KINDS, "mixture"):
        cells = []
        for rows in sizes:
            counts, surest = [], 0.0
            for seed in seeds:
                table = blanked(independent(kind, rows, seed), 0.3 + 0.1 * (seed % 3), seed)
                arcs = Study(table).run().arcs
                counts.append(len(arcs))
                surest = max([surest, *(arc.presence for arc in arcs)])
            cells.append(f"{np.mean(counts):.2f} · {max(counts)} · {surest:.0%}")
        print_row(kind, *cells)


def true_arcs(kinds: Sequence[str], rows: int, share: float, seeds: Sequence[int]) -> None:
    """The worlds of `benchmarks.worlds`: whole, with their gaps imputed, and with rows dropped."""
    title = f"{rows:,} rows, {share:.0%} blank: total SHD · CPU seconds a run"
    print_header(title, "World", "No blanks", "Imputed", "Rows dropped")
    ways = ((0.0, None), (share, None), (share, "drop"))
    for kind in kinds:
        totals = np.zeros((len(ways), 2))
        for seed in seeds:
            truth = world(kind, rows, seed)
            for total, (blank, gaps) in zip(totals, ways, strict=True):
                settings = Settings(importing=ImportOptions(gaps=gaps))  # type: ignore[arg-type]
                study, started = (
                    Study(blanked(truth.columns, blank, seed), settings),
                    process_time(),
                )
                found = study.run().network.arcs
                seconds = (process_time() - started) / len(seeds)
                total += judge.structural_hamming_distance(found, truth.arcs), seconds
        print_row(kind, *(f"{distance:.0f} · {seconds:.2g}" for distance, seconds in totals))


def missing_at_random(rows: int, seeds: Sequence[int]) -> None:
    """Y depends on X, and is blank in a share of the rows where X is high."""
    shares = (0.5, 0.7, 0.9)
    title = f"{rows:,} rows: mean · largest error in the chance of Y's last state"
    print_header(title, "X, Y", *(f"{share:.0%} blank" for share in shares))
    for kinds in ((x, y) for x in ("states", "number") for y in ("states", "number")):
        errors = np.array([[mar_error(*kinds, rows, p, seed) for seed in seeds] for p in shares])
        print_row(", ".join(kinds), *(f"{e.mean():+.3f} · {abs(e).max():.3f}" for e in errors))


def mar_error(x_kind: str, y_kind: str, rows: int, share: float, seed: int) -> float:
    """The learned chance of Y's last state, less its share of the rows before any was blanked."""
    random = np.random.default_rng(seed)
    x = random.normal(size=rows)
    is_high = x > 0
    y = (x if x_kind == "number" else 1.5 * is_high - 0.75) + random.normal(size=rows)
    blank = is_high & (random.random(rows) < share)
    table = {
        "X": pa.array(x if x_kind == "number" else np.where(is_high, "b", "a")),
        "Y": pa.array(y if y_kind == "number" else np.where(y > 0.5, "yes", "no"), mask=blank),
    }
    snapshot = Study(pa.table(table)).run()
    cuts = snapshot.schema.column("Y").cuts
    learned = snapshot.network.query().marginals["Y"]
    return float(list(learned.values())[-1] - np.mean(y >= (cuts[-1] if cuts else 0.5)))

"""Answers a question of a network: each variable's distribution, under evidence and interventions.

>>> infer(network, given={"Cough": "yes"}, do={"Smoking": "no"}).marginals["Bronchitis"]["yes"]
"""

from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass
from math import exp, inf, nan, sqrt

import numpy as np

from bandoler_gui.network.factorisation import Factorisation
from bandoler_gui.network.inference.findings import Findings
from bandoler_gui.network.inference.importance_sampling import (
    sample_marginals,
    sample_marginals_by_values,
)
from bandoler_gui.network.inference.intervention import ancestral_part, intervened
from bandoler_gui.network.inference.junction_tree import factor, junction_tree
from bandoler_gui.network.inference.measurements import States, range_notes, scores_of
from bandoler_gui.network.inference.noisy_chains import chained
from bandoler_gui.network.inference.value_model import over_values
from bandoler_gui.support.arrays import Floats
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.minimal_conflict import minimal_conflict
from bandoler_gui.support.phrases import listed

# Below this effective size, a sample's own measure of its error is not to be trusted.
_LEAST_EFFECTIVE_SIZE = 100


@dataclass(frozen=True)
class Effort:
    """Limits on inference, which is exact if the junction tree has at most `cells` entries."""

    cells: int
    # How many cases are drawn otherwise.
    samples: int

    def __post_init__(self) -> None:
        if self.cells < 0 or self.samples < 1:
            raise BandolerError("Inference needs a limit of 0 or more, and at least one sample.")


THOROUGH = Effort(cells=40_000_000, samples=200_000)
# For a window that asks again at every snapshot.
LIVE = Effort(cells=1_000_000, samples=10_000)


@dataclass(frozen=True)
class Beliefs:
    """The posterior marginals that answer a query, and how exact they are."""

    # By variable, then by state, both in the network's order.
    marginals: Mapping[str, Mapping[str, float]]
    # The natural logarithm of the evidence's probability, under the interventions. A number counts
    # as its bin.
    log_evidence: float
    # The size of the junction tree, or None if the answer was sampled.
    cells: int | None
    # A sampled probability is within this of the truth about 19 times in 20.
    margin: float = 0.0
    # Says that the answer was sampled, and why; and which numbers are far outside the rows' range.
    note: str = ""

    @property
    def exact(self) -> bool:
        return self.cells is not None

    @property
    def evidence_probability(self) -> float:
        return min(exp(self.log_evidence), 1.0)


class ImpossibleEvidenceError(BandolerError):
    """The evidence has probability zero."""

    def __init__(self, message: str, variables: tuple[str, ...]) -> None:
        super().__init__(message, variables)
        # The observed variables to blame. If inference was exact, the set is minimal.
        self.variables = variables

    def __str__(self) -> str:
        return str(self.args[0])


def infer(
    network: Factorisation,
    given: States | None = None,
    do: States | None = None,
    *,
    targets: Iterable[str] | None = None,
    not_causal: Iterable[tuple[str, str]] = (),
    effort: Effort = THOROUGH,
    seed: int = 0,
    pulse: Callable[[], None] = lambda: None,
) -> Beliefs:
    """The marginals of `targets`, or of every variable.

    A number stands for itself in a regression, and for the bin that holds it in a table.
    An intervention does not act along a `not_causal` arc, which stands for a hidden cause.
    """
    given, do, not_causal = given or {}, do or {}, tuple(not_causal)
    observed, settings = _numbered(network, given), _numbered(network, do)
    seen_scores, set_scores = scores_of(network, given), scores_of(network, do)
    for variable in sorted(observed.keys() & settings.keys()):
        seen = observed.pop(variable), seen_scores.pop(variable, set_scores.get(variable))
        if seen != (settings[variable], set_scores.get(variable, seen[1])):
            name = network.variables[variable].name
            raise BandolerError(f'"{name}" cannot be set to one state and observed in another.')
    asked = range(len(network.variables)) if targets is None else list(map(network.index, targets))
    spared = {(network.index(parent), network.index(child)) for parent, child in not_causal}
    known, whole = observed | settings, over_values(network)
    unknown = [variable for variable in asked if variable not in known]
    # With no targets it stays whole, so that its tree does not depend on what is observed.
    part, number = intervened(whole, settings, spared, set_scores), {v: v for v in asked}
    if targets is not None:
        part, number = ancestral_part(part, [*unknown, *observed])
    evidence = {number[variable]: state for variable, state in observed.items()}
    margin, notes, cells = 0.0, [*range_notes(network, given), *range_notes(network, do)], None
    why = _need_for_values(whole, number.keys(), seen_scores.keys(), set_scores.keys())
    part = part if why else chained(part)
    if why:
        values = {
            number[v]: (state, seen_scores.get(v, nan) if whole.terms[v].is_number else state)
            for v, state in observed.items()
        }
        findings = Findings.of_case(len(number), values)
        estimate = sample_marginals_by_values(part, findings, effort.samples, seed, pulse)
    elif (exact := _infer_exactly(part, evidence, [number[v] for v in unknown], effort)) is None:
        why = f"An exact answer would need more than the limit of {effort.cells:,} probabilities"
        estimate = sample_marginals(part, evidence, effort.samples, seed, pulse)
    else:
        found, log_evidence, cells = exact
        if log_evidence == -inf:
            raise _impossibility_error(part, evidence, effort, is_intervened=bool(settings))
    if why:
        if estimate is None:
            raise ImpossibleEvidenceError(
                f"None of {effort.samples:,} sampled cases agrees with {_findings(part, evidence)}"
                ": the evidence is impossible in this network, or too unlikely to sample.",
                tuple(part.variables[variable].name for variable in evidence),
            )
        found, log_evidence = estimate.marginals, estimate.log_evidence
        margin = 1 / sqrt(estimate.effective_size)
        notes.append(_sampling_note(why, effort.samples, estimate.effective_size))
        if seen_scores:
            # A number has a density and no probability, so that of its bin is given.
            bins = {network.names[v]: network.variables[v].states[s] for v, s in observed.items()}
            log_evidence = infer(
                network, bins, do, targets=(), not_causal=not_causal, effort=LIVE, pulse=pulse
            ).log_evidence
    marginals = {}
    for variable in asked:
        name, states = network.variables[variable].name, network.variables[variable].states
        if variable in known:
            marginals[name] = dict.fromkeys(states, 0.0) | {states[known[variable]]: 1.0}
        else:
            marginals[name] = dict(zip(states, found[number[variable]].tolist(), strict=True))
    return Beliefs(marginals, log_evidence if observed else 0.0, cells, margin, " ".join(notes))


def _numbered(network: Factorisation, states: States) -> dict[int, int]:
    numbers = ((network.index(name), state) for name, state in states.items())
    return {number: network.variables[number].index(state) for number, state in numbers}


def _need_for_values(
    network: Factorisation, relevant: Set[int], measured: Set[int], set_to_numbers: Set[int]
) -> str:
    """Why the tables will not do for the relevant variables; or nothing, if they will."""
    regressions = network.regressions.keys() & relevant
    if large := [network.names[child] for child in sorted(network.large & regressions)]:
        return f"The table of {listed(large)} would be too large for an exact answer"
    for child in regressions:
        if (parents := {*network.dag.parents[child]}) and (
            child in measured or parents & (measured | set_to_numbers)
        ):
            return "An exact answer could use only the bins of the numbers"
    return ""


def _infer_exactly(
    network: Factorisation, evidence: Mapping[int, int], wanted: list[int], effort: Effort
) -> tuple[dict[int, Floats], float, int] | None:
    """The marginals, the log of the evidence's probability, and the cost; or None past the limit.

    The network's own tree is tried first. Without the observed variables a smaller one may fit.
    """
    sizes = network.sizes
    constants = {variable: 0 for variable, size in enumerate(sizes) if size == 1}
    families = [(*parents, child) for child, parents in network.dag.families]
    for dropped in (constants, constants | dict(evidence)):
        scopes = tuple(tuple([v for v in family if v not in dropped]) for family in families)
        if (tree := junction_tree(scopes, sizes, effort.cells)) is not None:
            break
    else:
        return None
    states = {variable: np.array([state]) for variable, state in dropped.items()}
    narrowed = {v: slice(s, s + 1) for v, s in evidence.items() if v not in dropped}
    tables, whole = [], slice(None)
    for scope, table in zip(families, network.tables, strict=True):
        tables.append(factor(scope, table[tuple([narrowed.get(v, whole) for v in scope])], states))
    found, log_total = tree.solve([t for _, t in tables], (v for v in wanted if v not in dropped))
    marginals = {variable: table[:, 0] for variable, table in found.items()}
    return marginals | dict.fromkeys(constants, np.ones(1)), float(log_total[0]), tree.cells


def _impossibility_error(
    network: Factorisation, evidence: dict[int, int], effort: Effort, *, is_intervened: bool
) -> ImpossibleEvidenceError:
    """The error that names a minimal set of findings which cannot occur together."""

    def is_impossible(variables: list[int]) -> bool:
        exact = _infer_exactly(network, {v: evidence[v] for v in variables}, [], effort)
        return exact is not None and exact[1] == -inf

    blamed = minimal_conflict(evidence, is_impossible)
    findings = _findings(network, {variable: evidence[variable] for variable in blamed})
    return ImpossibleEvidenceError(
        f"The evidence is impossible: in this network, {findings} "
        f"{'never happens' if len(blamed) == 1 else 'never happen together'}"
        f"{' under the intervention' * is_intervened}.",
        tuple(network.variables[variable].name for variable in blamed),
    )


def _findings(network: Factorisation, evidence: Mapping[int, int]) -> str:
    pairs = ((network.variables[variable], state) for variable, state in evidence.items())
    return listed([f"{variable.name} = {variable.states[state]}" for variable, state in pairs])


def _sampling_note(why: str, samples: int, worth: float) -> str:
    text = f"{why}, so this one is estimated from {samples:,} sampled cases"
    if worth < _LEAST_EFFECTIVE_SIZE:
        return f"{text}. They are worth only {worth:.0f} independent ones, so do not rely on it."
    return f"{text}, to within about {max(100 / sqrt(worth), 0.1):.1f} percentage points."

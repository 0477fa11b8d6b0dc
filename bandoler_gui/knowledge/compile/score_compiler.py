"""Compiles statements into the score's bias."""

from collections import defaultdict
from collections.abc import Sequence
from math import isclose, log

import numpy as np

from bandoler_gui.biases.score_bias import ArcPrior, PseudoCounts, ScoreBias
from bandoler_gui.graphs.dag import Arc, Dag
from bandoler_gui.knowledge import statements as said
from bandoler_gui.knowledge.compile.form_compiler import fixed_forms
from bandoler_gui.knowledge.compile.scope import Scope
from bandoler_gui.knowledge.compile.stages import strength
from bandoler_gui.knowledge.compile.states import find_state, unknown_state
from bandoler_gui.knowledge.language.printer import brief
from bandoler_gui.knowledge.statements import Believe, Dial, Relation, Statement
from bandoler_gui.network.network import Network
from bandoler_gui.network.variable import Variable
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import listed

# What a belief gives the probability of, for a pair with its lower number first.
_FORWARD, _BACKWARD, _EITHER = range(3)
_Claim = tuple[int, Believe]
_ROUNDING = 1e-9


def compile_score(knowledge: Sequence[Statement], scope: Scope, rows: int) -> ScoreBias:
    """The score's bias after `rows` rows: arc priors, pseudo-counts, penalty weight and forms."""
    penalties = [s for s in knowledge if isinstance(s, said.Tune) and s.dial is Dial.PENALTY]
    return ScoreBias(
        _arc_priors(knowledge, scope, rows),
        tuple(
            pseudo_counts_of(s, scope)
            for s in knowledge
            if isinstance(s, said.Expect | said.PriorNetwork)
        ),
        penalties[-1].value if penalties else 1.0,
        tuple(map(brief, penalties)),
        dict(fixed_forms(knowledge, scope)),
    )


def claims_by_pair(knowledge: Sequence[Statement], scope: Scope) -> dict[Arc, list[_Claim]]:
    """The beliefs about each pair of variables, lower number first, and the direction of each."""
    claims = defaultdict(list)
    for belief in knowledge:
        if isinstance(belief, Believe):
            for a, b in scope.pairs(belief.first, belief.second):
                way = _EITHER if belief.relation is Relation.LINK else int(a > b)
                claims[min(a, b), max(a, b)].append((way, belief))
    return claims


def log_odds(claims: Sequence[_Claim]) -> tuple[float, float] | None:
    """The log odds of each direction against no link; or None if the claims are incoherent.

    As Castelo and Siebes do, it spreads what is not claimed evenly over the pair's other states.
    """
    given = {way: belief.probability for way, belief in claims}
    if any(given[way] != belief.probability for way, belief in claims):
        return None
    open_ways = [way for way in (_FORWARD, _BACKWARD) if way not in given]
    claimed = given.get(_FORWARD, 0.0) + given.get(_BACKWARD, 0.0)
    if _EITHER not in given:
        share = apart = (1 - claimed) / (len(open_ways) + 1)
    elif open_ways:
        share, apart = (given[_EITHER] - claimed) / len(open_ways), 1 - given[_EITHER]
    else:
        share = apart = 1 - claimed if isclose(claimed, given[_EITHER]) else 0.0
    if min(share, apart) < _ROUNDING**2 or (len(given) > 1 and min(share, apart) < _ROUNDING):
        return None
    return log(given.get(_FORWARD, share) / apart), log(given.get(_BACKWARD, share) / apart)


def pseudo_counts_of(statement: said.Expect | said.PriorNetwork, scope: Scope) -> PseudoCounts:
    """The Dirichlet pseudo-counts that the expert's probabilities are worth."""
    if isinstance(statement, said.Expect):
        network, counted = _expectation_network(statement, scope), [statement.variable]
    else:
        network = _prior_network(statement, scope)
        counted = list(network.names)
    variables, owners = (tuple(map(scope.number, names)) for names in (network.names, counted))
    return PseudoCounts(network, variables, owners, statement.rows, (brief(statement),))


def _arc_priors(knowledge: Sequence[Statement], scope: Scope, rows: int) -> dict[Arc, ArcPrior]:
    texts = {id(s): brief(s) for s in knowledge if isinstance(s, Believe)}
    priors = {}
    for (low, high), claims in claims_by_pair(knowledge, scope).items():
        # As the weakest belief fades, the odds pass to those that the others give without it.
        claims.sort(key=lambda claim: -strength(claim[1], rows))
        strengths = [*(strength(belief, rows) for _, belief in claims), 0.0]
        forward = backward = 0.0
        for count in range(1, len(claims) + 1):
            if (share := strengths[count - 1] - strengths[count]) and (
                odds := log_odds(claims[:count])
            ):
                forward, backward = forward + share * odds[0], backward + share * odds[1]
        sources = tuple(dict.fromkeys(texts[id(belief)] for _, belief in claims))
        priors[low, high] = ArcPrior(forward, sources)
        priors[high, low] = ArcPrior(backward, sources)
    return priors


def _expectation_network(statement: said.Expect, scope: Scope) -> Network:
    """Unlinked variables: the given ones certain of their states, and then the expected one."""
    stated = [(name, ((state, 1.0),)) for name, state in statement.given]
    variables, tables = [], []
    for name, chances in (*stated, (statement.variable, statement.chances)):
        column = scope.column(name)
        table = np.full(len(column.variable.states), np.nan)
        table[_places(column.variable, [state for state, _ in chances])] = [p for _, p in chances]
        rest, total = np.isnan(table), float(np.nansum(table))
        # The state for missing values gets a share only when no other is left to take it.
        if column.gap is not None and rest[column.gap] and rest.sum() > 1:
            table[column.gap], rest[column.gap] = 0.0, False
        if total > 1.005 or (total < 0.995 and not rest.any()):
            raise BandolerError(f"has probabilities that add up to {total:.4g}, not 1.")
        table[rest] = max(1 - total, 0.0) / max(rest.sum(), 1)
        variables.append(column.variable)
        tables.append(table / table.sum())
    return Network(tuple(variables), Dag.empty(len(variables)), tuple(tables))


def _places(variable: Variable, states: list[str]) -> list[int]:
    """The index of each of these states. A number stands for the bin that holds it."""
    places = []
    for state in states:
        if (place := variable.find(state)) is None:
            also = " It also takes a number, such as 12.5." * variable.is_binned
            raise BandolerError(f"{unknown_state(variable.name, state, variable.states)}{also}")
        places.append(place)
    for place in places if variable.is_binned else ():
        if len(same := [f'"{s}"' for s in states if variable.find(s) == place]) > 1:
            raise BandolerError(
                f"gives {listed(same)} a probability each, but they are one bin of "
                f'"{variable.name}": "{variable.states[place]}". Give one for the whole bin.'
            )
    return places


def _prior_network(statement: said.PriorNetwork, scope: Scope) -> Network:
    """The network on the table's own states. One that the rows have not shown is left out."""
    place = {table.variable: index for index, table in enumerate(statement.tables)}
    variables = tuple(scope.column(name).variable for name in place)
    picks = list(map(_places_of_states, variables, statement.tables))
    parents = tuple(tuple(place[name] for name in table.parents) for table in statement.tables)
    tables = []
    for child, table in enumerate(statement.tables):
        members = (*parents[child], child)
        numbers = np.reshape(
            table.probabilities, [len(statement.tables[m].states) for m in members]
        )
        # A state that the table lacks has index -1, which picks the padding of zeros.
        picked = np.pad(numbers, (0, 1))[np.ix_(*(picks[member] for member in members))]
        picked[picked.sum(axis=-1) == 0] = 1.0
        tables.append(picked / picked.sum(axis=-1, keepdims=True))
    return Network(variables, Dag(parents), tuple(tables))


def _places_of_states(variable: Variable, table: said.PriorTable) -> list[int]:
    """Where the table has each of the variable's states, or -1."""
    places = [-1] * len(variable.states)
    for place, state in enumerate(table.states):
        found = find_state(state, variable.states)
        if found is not None and (places[found] < 0 or state == variable.states[found]):
            places[found] = place
    if max(places) < 0:
        raise unknown_state(variable.name, table.states[0], variable.states)
    return places

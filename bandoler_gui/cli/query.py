"""`bandoler query`: each variable's distribution, under evidence and interventions."""

from collections.abc import Sequence
from typing import Annotated

import typer

from bandoler_gui.cli.options import Encoding, JsonFlag, NetworkFile, split_finding
from bandoler_gui.cli.printing import print_json, print_notes
from bandoler_gui.network.inference.marginals import THOROUGH, Beliefs, Effort, infer
from bandoler_gui.network.network import Network
from bandoler_gui.support.errors import BandolerError


def query(
    path: NetworkFile,
    given: Annotated[
        list[str] | None, typer.Option(metavar="X=x", help="Observe a state or a number.")
    ] = None,
    do: Annotated[
        list[str] | None, typer.Option(metavar="X=x", help="Set a state or a number.")
    ] = None,
    target: Annotated[
        list[str] | None, typer.Option(metavar="X", help="Answer for these variables only.")
    ] = None,
    limit: Annotated[
        int, typer.Option(metavar="CELLS", min=0, help="Sample if the junction tree is larger.")
    ] = THOROUGH.cells,
    samples: Annotated[
        int, typer.Option(min=1, help="How many cases to sample.")
    ] = THOROUGH.samples,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the sampling.")] = 0,
    encoding: Encoding = None,
    as_json: JsonFlag = False,
) -> None:
    """Print each variable's distribution, under evidence and interventions."""
    # Imported late, so that the window and --help do not wait for the readers.
    from bandoler_gui.cli.query_source import snapshot_of_file

    snapshot = snapshot_of_file(path, encoding)
    network = snapshot.network
    try:
        observed, forced = _findings("--given", given, network), _findings("--do", do, network)
        beliefs = infer(
            network,
            observed,
            forced,
            targets=target or None,
            not_causal=snapshot.not_causal,
            effort=Effort(limit, samples),
            seed=seed,
        )
    except BandolerError as error:
        raise BandolerError(f"{path}: {error}") from None
    notes = [*(() if snapshot.has_table else snapshot.notes), *filter(None, [beliefs.note])]
    for arc in snapshot.arcs:
        if arc.undecided and arc.causal and {arc.parent, arc.child} & forced.keys():
            notes.append(
                f"The intervention rests on {arc.parent} → {arc.child}, whose direction the data "
                "cannot decide."
            )
    notes += [
        f"A hidden cause of {first} and {second} is suspected, so their link may carry no effect."
        for first, second in snapshot.hidden
        if forced and snapshot.passes_on(forced, (first, second))
    ]
    if as_json:
        result = {
            "marginals": beliefs.marginals,
            "evidence_probability": beliefs.evidence_probability,
            "exact": beliefs.exact,
            "margin": beliefs.margin,
            "notes": notes,
        }
        print_json(result)
        return
    _print(beliefs, dict.fromkeys(observed, " (given)") | dict.fromkeys(forced, " (set)"))
    if observed:
        chance = beliefs.evidence_probability
        figure = f"{chance:.4g}" if chance >= 1e-300 else "less than 1e-300"
        notes.append(f"The evidence has probability {figure}.")
    print_notes(notes)


def _findings(flag: str, texts: Sequence[str] | None, network: Network) -> dict[str, str]:
    findings: dict[str, str] = {}
    for text in texts or ():
        name, state = split_finding(text, network.names)
        if state is None:
            raise BandolerError(f'{flag} takes VARIABLE=STATE, not "{text}".')
        if findings.setdefault(name, state) != state:
            raise BandolerError(f'{flag} names two states of "{name}".')
    return findings


def _print(beliefs: Beliefs, remarks: dict[str, str]) -> None:
    width = max(len(state) for marginal in beliefs.marginals.values() for state in marginal)
    for name, marginal in beliefs.marginals.items():
        print(f"{name}{remarks.get(name, '')}")
        for state, chance in marginal.items():
            print(f"  {state:<{width}}  {chance:{'.1e' if 0 < chance < 1e-4 else '.4f'}}")

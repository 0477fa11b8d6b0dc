"""Turns encoded rows back into text, for tests to compare."""


def rows_of(schema, block):
    states = [variable.states for variable in schema.variables]
    return [
        [names[code] for names, code in zip(states, row, strict=True)]
        for row in block.codes.T.tolist()
    ]


def states_of(schema):
    return {variable.name: variable.states for variable in schema.variables}

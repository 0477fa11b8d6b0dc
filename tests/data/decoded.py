"""Turns encoded rows back into text, for tests to compare."""


def rows_of(schema, block):
    states = [variable.states for variable in schema.variables]
    return [
        [names[code] for names, code in zip(states, row, strict=True)]
        for row in block.codes.T.tolist()
    ]


def states_of(schema):
    return {variable.name: variable.states for variable in schema.variables}


def csv_of(**columns):
    rows = zip(*columns.values(), strict=True)
    return "".join(",".join(map(str, row)) + "\n" for row in (columns, *rows))


def cells_of(table, name):
    place = table.schema.names.index(name)
    return [row[place] for row in rows_of(table.schema, table.block)]


def said(source, words):
    """Whether one of a table's or feed's notes has these words."""
    return any(words in note for note in source.notes)

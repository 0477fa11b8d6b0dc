"""Writes coded rows as a CSV file."""


def write_csv(path, table, columns):
    lines = [[f"v{v}" for v in columns]]
    lines += [[f"s{state}" for state in row] for row in table.block.codes[list(columns)].T]
    path.write_text("".join(",".join(line) + "\n" for line in lines))
    return path

def distance(word: str, other: str) -> int:
    row = list(range(len(other) + 1))
    for index, mine in enumerate(word, 1):
        above, row = row, [index]
        for column, theirs in enumerate(other):
            row.append(min(row[-1] + 1, above[column + 1] + 1, above[column] + (mine != theirs)))
    return row[-1]

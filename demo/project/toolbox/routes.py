from collections import deque

Square = tuple[int, int]


def steps_from(start: Square, size: int) -> dict[Square, int]:
    steps, waiting = {start: 0}, deque([start])
    while waiting:
        x, y = waiting.popleft()
        for square in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if square not in steps and 0 <= min(square) and max(square) < size:
                steps[square] = steps[x, y] + 1
                waiting.append(square)
    return steps

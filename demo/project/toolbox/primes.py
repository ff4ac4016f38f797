def primes_below(limit: int) -> list[int]:
    composite: set[int] = set()
    for n in range(2, limit):
        if n not in composite:
            composite.update(range(n * n, limit, n))
    return [n for n in range(2, limit) if n not in composite]

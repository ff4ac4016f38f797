def split(cents: int, people: int) -> list[int]:
    share, extra = divmod(cents, people)
    return [share + (index < extra) for index in range(people)]

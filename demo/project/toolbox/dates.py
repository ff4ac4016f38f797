def days_in(year: int, month: int) -> int:
    leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    return [31, 28 + leap, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1]


def day_of_year(year: int, month: int, day: int) -> int:
    return sum(days_in(year, earlier) for earlier in range(1, month)) + day

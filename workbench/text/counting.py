"""Numbers of things, in words."""


def counted(number: int, noun: str) -> str:
    """Such as "1 page" or "1,200 pages"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"

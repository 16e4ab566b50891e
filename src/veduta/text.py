"""Small things that messages and queries share."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def well_formed(text: str) -> str:
    """With a question mark for each byte of an argument that was not valid UTF-8."""
    return text.encode(errors="replace").decode()

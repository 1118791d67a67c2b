"""Users' text, made fit to show."""


def printable(text: str, filler: str = " ") -> str:
    """Without control characters, which could steer a terminal or disguise a file's name."""
    return "".join(character if character.isprintable() else filler for character in text)

"""Text for the screen. The colours are ANSI names, which Textual suits to the theme."""

from rich.text import Text

from gitmem.model.printable import printable


def plain(text: str, style: str = "", *, lines: bool = False) -> Text:
    """Text that is never read as markup, with each control character as its visible escape."""
    return Text(printable(text, lines=lines), style)


def joined(*parts: str | Text | None) -> Text:
    """Join the parts that are not empty, with dots between."""
    texts = (plain(part) if isinstance(part, str) else part for part in parts if part)
    return Text(" · ").join(texts)

"""The dialogs that open above the browser: a text, the list of keys, and the project picker."""

from typing import ClassVar

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import OptionList, Static

from gitmem.frontends.tui.keys import MEANINGS
from gitmem.frontends.tui.text import plain


class TextDialog(ModalScreen[None]):
    BINDINGS: ClassVar = [
        Binding("escape,enter,question_mark", "dismiss"),
        Binding("q", "app.quit"),
    ]

    def __init__(self, content: RenderableType, title: str = "") -> None:
        super().__init__(classes="keys" if title else None)
        self._pane = VerticalScroll(Static(content), classes="dialog")
        self._pane.border_title = title
        self._pane.border_subtitle = "Esc closes"

    def compose(self) -> ComposeResult:
        yield self._pane


def key_list() -> TextDialog:
    table = Table.grid(padding=(0, 2))
    for keys, meaning in MEANINGS.items():
        table.add_row(Text(keys, "bold"), Text(meaning))
    return TextDialog(table, "Keys")


class ProjectPicker(ModalScreen[str]):
    """Closes with the chosen project's name, or with "" for all projects."""

    BINDINGS: ClassVar = [Binding("escape", "dismiss"), Binding("q", "app.quit")]

    def __init__(self, projects: dict[str, int], chosen: str | None) -> None:
        super().__init__()
        self._names = ["", *projects]
        labels = (Text.assemble(plain(name), (f" ({n:,})", "dim")) for name, n in projects.items())
        self._list = OptionList(Text("All projects"), *labels, classes="dialog")
        self._list.border_title = "Project"
        self._list.highlighted = self._names.index(chosen) if chosen in self._names else 0

    def compose(self) -> ComposeResult:
        yield self._list

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._names[event.option_index])

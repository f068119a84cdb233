"""The keys that work in every pane, and the help for every key."""

from textual.binding import Binding, BindingType

# Each command's key, action, name in the footer, and meaning in the palette.
COMMANDS = (
    ("slash", "filter", "Filter", "Filter by a part of the text"),
    ("p", "pick", "Project", "Show one project and the global memories"),
    ("i", "inactive", "Inactive", "Include or hide inactive memories"),
    ("s", "stale", "Stale", "Show only the memories whose cited code has changed"),
    ("n", "claude", "Claude", "Show Claude Code's auto memory"),
    ("n", "memories", "Back to gitmem", "Show the stores again"),
    ("r", "reload", "Reload", "Read the files again"),
    ("question_mark", "keys", "Keys", "List the keys"),
)

BINDINGS: list[BindingType] = [
    # Priority bindings run at once, so keys typed right after one cannot overtake it.
    *(Binding(key, action, name, priority=True) for key, action, name, _ in COMMANDS),
    Binding("s", "stale_unlisted", show=False, priority=True),
    Binding("escape", "step_back", "Back"),
    Binding("escape", "quit_from_tree", show=False),
    Binding("q", "quit", "Quit"),
    # Last and not docked, so that it is the one to give way in a narrow footer.
    Binding("ctrl+p", "command_palette", "Palette", priority=True),
]

MEANINGS = {
    "↑ ↓  j k": "Move; also PgUp, PgDn, Home and End",
    "← →": "Close or open a group; leave or enter the detail",
    "Space": "Fold or unfold a group",
    "Enter": "Fold a group; go to a memory's links; follow one",
    "Tab": "Go to the next pane",
    "/": "Filter; Enter drops to the results, Esc cancels",
    "p": "Pick a project: its memories and the global ones",
    "i": "Include inactive memories, marked ×",
    "s": "Show only stale memories, marked ~",
    "n": "Flip to Claude Code's auto memory, and back",
    "r": "Read again",
    "?": "List the keys",
    "Ctrl+P": "Open the palette, with the themes",
    "Esc": "Step back; from the tree, quit",
    "q": "Quit",
}

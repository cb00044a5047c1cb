"""The blocks of a text that has only headings, paragraphs and bullets. Many have, and the full parser is slow."""

from msgspec import Struct

from hearsay.model.patterns import pattern

LINE = pattern(r"( *)(?:(#{1,6}) |([-*]) )?((?!\d+[.)](?:\s|$))(?:[^\W_]|[\[(\"'✅❌]|`(?!``)|\*\*\w)[^|\t]*)")


class Event(Struct):
    """As much of markdown-it's token as the builder of blocks reads."""

    type: str
    level: int = 0
    map: tuple[int, int] | None = None
    tag: str = ""
    content: str = ""
    info: str = ""


def events_of(lines: list[str]) -> list[Event] | None:
    """None for a text with anything else in it."""
    events: list[Event] = []
    bullets: list[str] = []  # the mark of each open list
    is_open = False  # a paragraph is
    for number, line in enumerate(lines):
        if not line.strip(" "):
            is_open = False
            continue
        if not (found := LINE.fullmatch(line)):
            return None
        indent, hashes, bullet, text = found.groups()
        if is_open and not hashes and not bullet:
            events[-1].content += f"\n{text}"
            continue
        depth, odd = divmod(len(indent), 2)
        if odd or depth > len(bullets) or (depth and not bullet) or (hashes and text.rstrip().endswith("#")):
            return None
        events += [Event("list_item_close", 1) for _ in bullets[depth:]]
        if bullet:
            if not depth and bullets[:1] != [bullet]:
                events.append(Event("bullet_list_open", 0, (number, number + 1)))
            events.append(Event("list_item_open", 1))
        bullets[depth:] = [bullet] if bullet else []
        kind, tag = ("heading_open", f"h{len(hashes)}") if hashes else ("paragraph_open", "p")
        events += [Event(kind, len(bullets), (number, number + 1), tag), Event("inline", 1, content=text)]
        is_open = not hashes
    return events

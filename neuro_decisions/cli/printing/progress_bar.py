"""A progress bar that appears only on a terminal, and only for work that turns out to be slow."""

from __future__ import annotations

import os
import time
from typing import TYPE_CHECKING, ClassVar, Self

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE = 0.3  # seconds; showing the bar costs a tenth of that


class Bar:
    """Call it with what is being done, how much is done, and how much there is."""

    _showing: ClassVar[list[Bar]] = []

    def __init__(self, *, enabled: bool = True) -> None:
        self._enabled = enabled and os.isatty(2) and os.getenv("TERM") != "dumb"
        self._started = time.monotonic()
        self._label = ""
        self._display: Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def __call__(self, label: str, done: int, total: int | None) -> None:
        if not self._enabled or time.monotonic() - self._started < _PATIENCE:
            return
        if label != self._label or self._display is None:
            self.clear()
            self._label, self._display = label, _display(label, total)
            Bar._showing.append(self)
        self._display.update(self._display.task_ids[0], completed=done, total=total)

    def clear(self) -> None:
        if self._display is not None:
            self._display.stop()
            self._display = None
            Bar._showing.remove(self)

    @classmethod
    def clear_all(cls) -> None:
        """Makes way for output."""
        for bar in list(cls._showing):
            bar.clear()


def _display(label: str, total: int | None) -> Progress:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    count = "{task.completed:,.0f}" + ("/{task.total:,.0f}" if total else "")
    display = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn(count),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    display.add_task(label, total=total)
    display.start()
    return display

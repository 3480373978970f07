"""What each parameter can be completed to. Its placeholder in `--help` says what it takes."""

import contextlib
import time
from collections.abc import Callable, Iterator

import click
from click.shell_completion import CompletionItem

from neuro_decisions.cli.repository import located
from neuro_decisions.errors import DecisionsError
from neuro_decisions.facade import Facade
from neuro_decisions.git.refs import short_names
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.journal import logbook
from neuro_decisions.model.decision import IN_FORCE, PROPOSED, STATUSES, Decision, title_of
from neuro_decisions.search import completions
from neuro_decisions.search.completions import subjects

Offer = tuple[str, str]  # a word, and what it stands for
Completer = Callable[[click.Context, str], Iterator[Offer]]

FILES, FOLDERS = "file", "dir"

_SECONDS = 0.5
_ACTS_ON: dict[str | None, Callable[[Decision], bool]] = {
    "invalidate": lambda decision: decision.status in IN_FORCE,
    "restore": lambda decision: decision.status not in ("ACTIVE", PROPOSED),
    "approve": lambda decision: decision.status == PROPOSED,
}
_ONLY_FILES = ("approve", "edit", "delete", "suggest")
_ONLY_THE_JOURNAL = ("promote", "complete", "abandon", "reopen")


def _facade() -> Facade:
    """Past the deadline, the index is caught up in the background for the next Tab."""
    return Facade(lambda: located(offline=True), deadline=time.monotonic() + _SECONDS)


def _journal(ws: Workspace, typed: str) -> Iterator[Offer]:
    entries = reversed(logbook.read(ws).values())
    return ((entry.id, entry.title) for entry in entries if entry.id.startswith(typed))


def _decisions(ws: Workspace, command: str | None, typed: str) -> Iterator[Offer]:
    by_number = typed.startswith(("A", "adr"))
    names = completions.numbers(ws) if by_number else {}

    def wanted(decision: Decision) -> bool:
        named = not by_number or names.get(decision.id, "").startswith(typed.upper())
        return named and _ACTS_ON.get(command, bool)(decision)

    prefix, files_only = "" if by_number else typed, by_number or command in _ONLY_FILES
    for decision in completions.decisions(ws, prefix, wanted, files_only=files_only):
        name = typed + names.get(decision.id, decision.id)[len(typed) :]
        yield name, f"{decision.status}: {title_of(decision)}"


def _argument_ids(context: click.Context, typed: str) -> Iterator[Offer]:
    command = context.command.name
    if command not in _ONLY_THE_JOURNAL:
        yield from _facade().ask(lambda ws: list(_decisions(ws, command, typed)))
    if command in (*_ONLY_THE_JOURNAL, "show"):
        yield from _facade().ask(_journal, typed)


def _option_ids(context: click.Context, typed: str) -> Iterator[Offer]:
    if " log " in f"{context.command_path} ":
        yield from _facade().ask(_journal, typed)
    yield from _facade().ask(lambda ws: list(_decisions(ws, None, typed)))


def _subjects(_: click.Context, typed: str) -> Iterator[Offer]:
    return ((subject, "") for subject in _facade().ask(subjects, typed))


def _statuses(_: click.Context, typed: str) -> Iterator[Offer]:
    listed, comma, last = typed.rpartition(",")
    for status in (*STATUSES, "ALL"):
        if status.startswith(last.upper()):
            yield listed + comma + (status.lower() if last.islower() else status), ""


def _revisions(_: click.Context, typed: str) -> Iterator[Offer]:

    start, dots, last = typed.rpartition("..")
    names = short_names(located(offline=True))
    return ((start + dots + name, "") for name in ("HEAD", *names) if name.startswith(last))


def _completer(command: click.Command, parameter: click.Parameter) -> Completer | None:
    takes = (parameter.metavar or "").strip("[].").split("|")
    if "ID" in takes:
        return _argument_ids if isinstance(parameter, click.Argument) else _option_ids
    if parameter.name in ("question", "subjects") or (command.name, parameter.name) == (
        "query",
        "text",
    ):
        return _subjects
    if parameter.name == "statuses":
        return _statuses
    return _revisions if "RANGE" in takes or "COMMIT" in takes else None


def _place(parameter: click.Parameter) -> str | None:
    takes = set((parameter.metavar or parameter.name or "").upper().strip("[].").split("|"))
    if "DIR" in takes or parameter.name == "folder":
        return FOLDERS
    return FILES if takes & {"PATH", "FILE", "GLOB", "DATABASE"} else None


def _attach(parameter: click.Parameter, completer: Completer | None, place: str | None) -> None:
    def complete(ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        items = [CompletionItem(incomplete, type=place)] if place else []
        with contextlib.suppress(DecisionsError, OSError):
            offers = completer(ctx, incomplete) if completer else ()
            items += (CompletionItem(word, help=about) for word, about in offers)
        return items

    parameter.shell_complete = complete  # type: ignore[method-assign]


def attach(command: click.Command) -> None:
    for parameter in command.params:
        completer, place = _completer(command, parameter), _place(parameter)
        if completer or place:
            _attach(parameter, completer, place)
    for inner in command.commands.values() if isinstance(command, click.Group) else ():
        attach(inner)

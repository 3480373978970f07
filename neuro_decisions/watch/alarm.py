"""Being woken by the operating system when something of interest changes on disk."""

import errno
import os
import threading
from collections.abc import Mapping

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver, ObservedWatch
from watchdog.observers.polling import PollingObserver

from neuro_decisions.watch.interest import Interest

# Opening and closing are left out: we read these files ourselves.
_WRITES: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent),
    *(events.FileDeletedEvent, events.FileMovedEvent),
    *(events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent),
    events.EventsLostEvent,
]
_OUT_OF_WATCHES = (errno.ENOSPC, errno.EMFILE)


def _identity(folder: str) -> int | None:
    try:
        return os.stat(folder).st_ino if os.path.isdir(folder) else None
    except OSError:
        return None


class Alarm(events.FileSystemEventHandler):
    """Sets `rung`. It never says what happened: whoever wakes asks git, which cannot be wrong."""

    def __init__(self, *, poll: bool = False) -> None:
        self.rung = threading.Event()
        self.polling = poll
        self._interest = Interest()
        self._watches: dict[str, tuple[ObservedWatch, int]] = {}
        self._subtrees: tuple[str, ...] = ()
        self._replaced: set[str] = set()
        self._observer = self._started()

    def _started(self) -> BaseObserver:
        observer = PollingObserver() if self.polling else Observer()
        observer.start()
        return observer

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()

    def dispatch(self, event: events.FileSystemEvent) -> None:
        paths = [os.fsdecode(path) for path in (event.src_path, event.dest_path) if path]
        # A watch dies with its folder, and a new folder may get the same inode.
        self._replaced.update([path for path in paths if path in self._watches])
        # A folder that appears in a watched subtree may be an ignored one.
        grew = isinstance(event, events.DirCreatedEvent) and paths[0].startswith(self._subtrees)
        if (
            grew
            or isinstance(event, events.EventsLostEvent)
            or any(self._interest.covers(path, is_folder=event.is_directory) for path in paths)
        ):
            self.rung.set()

    def follow(self, interest: Interest, plan: Mapping[str, bool]) -> bool:
        """Whether anything is newly followed, so that a change to it may just have been missed."""
        widened, self._interest = interest != self._interest, interest
        self._subtrees = tuple(os.path.join(folder, "") for folder, deep in plan.items() if deep)
        try:
            return self._arrange(plan) or widened
        except OSError as error:
            if self.polling or error.errno not in _OUT_OF_WATCHES:
                raise
        self.close()
        self.polling, self._watches = True, {}
        self._observer = self._started()
        return self._arrange(plan)

    def _arrange(self, plan: Mapping[str, bool]) -> bool:
        replaced, self._replaced = self._replaced, set()
        for folder, (watch, identity) in list(self._watches.items()):
            wanted = plan.get(folder) == watch.is_recursive
            if not wanted or folder in replaced or _identity(folder) != identity:
                self._observer.unschedule(self._watches.pop(folder)[0])
        before = len(self._watches)
        for folder in plan.keys() - self._watches.keys():
            if (found := _identity(folder)) is None:
                continue  # its parent's watch will tell of its return
            try:
                watch = self._observer.schedule(
                    self, folder, recursive=plan[folder], event_filter=_WRITES
                )
            except (FileNotFoundError, NotADirectoryError, PermissionError):
                continue
            self._watches[folder] = watch, found
        return len(self._watches) > before

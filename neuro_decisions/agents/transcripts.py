"""What Gemini CLI leaves out of its events, and its transcripts show."""

import mmap
import os


def last_summary(transcript: str) -> int:
    """Where it last put a summary in place of its history."""
    try:
        if not os.path.isfile(transcript):
            return -1
        with (
            open(transcript, "rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content,
        ):
            return content.rfind(b"</state_snapshot>")
    except (OSError, ValueError):
        return -1


def running_subagent(transcript: str, session: str) -> str:
    """A subagent's events come under its parent's name, but it writes a transcript of its own.

    Whoever makes a tool call has just written it down, so the newest transcript is the caller's.
    """
    try:
        with os.scandir(os.path.join(os.path.dirname(transcript), session)) as files:
            written, name = max((file.stat().st_mtime_ns, file.name) for file in files)
        return name if written >= os.stat(transcript).st_mtime_ns else ""
    except (OSError, ValueError):
        return ""

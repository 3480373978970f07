"""Runs the real command, with `--qdrant` served by qdrant-client's local mode.

    python local_qdrant.py FOLDER hub serve --qdrant http://local

While FOLDER.down exists, every call to it fails.
"""

import os
import sys
import threading
import warnings

from qdrant_client import QdrantClient

from neuro_decisions.cli import main
from neuro_decisions.hub.projection import remote


class OneAtATime:
    """Local mode is not for threads."""

    def __init__(self, folder):
        self._client = QdrantClient(path=folder, force_disable_check_same_thread=True)
        self._lock, self._down = threading.Lock(), f"{folder}.down"

    def __getattr__(self, name):
        def call(*arguments, **options):
            if os.path.exists(self._down) and name != "close":
                raise ConnectionError("connection refused")
            with self._lock:
                return getattr(self._client, name)(*arguments, **options)

        return call


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "Payload indexes have no effect")
    folder = sys.argv.pop(1)
    remote.connect = lambda url: OneAtATime(folder)
    main()

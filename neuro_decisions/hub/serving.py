"""Running a hub."""

import contextlib
import gc
import logging
import socket
import sys
from collections.abc import Callable

from waitress.server import create_server

from neuro_decisions.hub.database.engine import CONNECTIONS
from neuro_decisions.hub.projection.keeper import Keeper
from neuro_decisions.hub.service import Premises, open_database, open_index
from neuro_decisions.hub.web.app import hub_application
from neuro_decisions.hub_client.wire import LARGEST_PUBLICATION

_SECONDS_TO_STOP = 3


def serve(
    premises: Premises,
    listening: socket.socket,
    rate: int,
    fetch_model: Callable[[], object],
    announce: Callable[[], object],
) -> None:
    """Until it is interrupted. The model is fetched while it already answers by keyword."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("waitress").setLevel(logging.ERROR)  # it would remark on each queued request
    with open_database(premises) as database, contextlib.closing(open_index(premises)) as index:
        keeper = Keeper(database, index)
        server = create_server(
            hub_application(database, keeper, rate),
            sockets=[listening],
            threads=CONNECTIONS - 2,  # two are the projector's
            max_request_body_size=LARGEST_PUBLICATION,
            asyncore_use_poll=True,
            connection_limit=500,
            ident="neuro-decisions",
        )
        try:
            keeper.start(fetch_model)
            gc.freeze()
            gc.set_threshold(20_000)  # a command's is set for a short life
            sys.setswitchinterval(0.0005)  # a thread that has its answer would wait 5 ms to go on
            announce()
            server.run()
        finally:
            keeper.stop(_SECONDS_TO_STOP)

"""A repository as an agent's sandbox sees it."""

import os

from support.repos import Repo


class Sandboxed(Repo):
    """Runs commands without root's right to write everywhere."""

    def run(self, *command, **options):
        drop = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
        return super().run(*(drop if os.geteuid() == 0 else []), *command, **options)

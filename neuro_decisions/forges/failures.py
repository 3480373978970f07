"""The ways in which asking a forge fails. No message holds a token."""

from neuro_decisions.errors import DecisionsError


class ForgeError(DecisionsError):
    """The forge could not be asked, or refused."""


class NoForge(ForgeError):
    """Nothing says which forge this repository is on. No request was made."""


class NotOnForge(ForgeError):
    """There is no such thing, or the token may not see it."""


class Forbidden(ForgeError):
    """The token may not do this, or there is no token."""


class ReadOnlyToken(Forbidden):
    """The token may not write, or there is no token. Nothing was written."""


class RateLimited(ForgeError):
    """The forge asks for a longer wait than we will make. The message says until when."""


class TooLong(ForgeError):
    """A text is over the forge's limit, and was not sent."""


class Unconfirmed(ForgeError):
    """A write was sent and no answer came, so it may have been made."""

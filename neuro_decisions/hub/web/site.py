"""The dashboard's templates, as a hub fills them."""

from collections.abc import Mapping
from urllib.parse import urlencode

from jinja2 import ChoiceLoader, PackageLoader

from neuro_decisions.adr import locations
from neuro_decisions.dashboard.markup import TEMPLATES, Linker
from neuro_decisions.hub.database.lens import Lens
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.identity import bare_reference, qualified

HUB_TEMPLATES = TEMPLATES.overlay(
    loader=ChoiceLoader(
        [PackageLoader(__package__ or ""), PackageLoader("neuro_decisions.dashboard")]
    )
)
_MOST_LOOKED_UP = 100  # of the names in one page's text


class HubSite:
    name, version, notice = "Hub", "", None
    hub, read_only, exported = True, True, False
    scripts = ("keys", "live", "place")

    def __init__(self, reader: str, lens: Lens | None = None) -> None:
        self.reader, self._lens = reader, lens

    def url(self, page: str = "", parameters: Mapping[str, object] | None = None) -> str:
        query = f"?{urlencode(parameters, safe='/', errors='replace')}" if parameters else ""
        return f"/{page.replace('#', '/')}{query}"

    def asset(self, name: str) -> str:
        return f"/static/{name}"

    def number(self, decision: Decision) -> str | None:
        number = locations.number_of(decision.path) if decision.path else None
        return None if number is None else f"ADR-{number}"

    def linker(self, writer: Decision) -> Linker:
        known: dict[tuple[str, str], list[str]] = {}

        def link(written: str) -> str | None:
            is_file = "://" not in written and locations.is_record_name(written)
            number = locations.number_of(written) if is_file else None
            name = written if number is None else f"ADR-{number}"
            sought = qualified(name) or (writer.repository, bare_reference(name))
            if self._lens and sought not in known and len(known) < _MOST_LOOKED_UP:
                known[sought] = self._lens.named(sought[1], sought[0])
            found = known.get(sought, [])
            is_another = len(found) == 1 and found[0] != writer.reference
            return self.url(f"decisions/{found[0]}") if is_another else None

        return link

    def render(self, template: str, **context: object) -> str:
        return HUB_TEMPLATES.get_template(f"{template}.html").render(site=self, **context)

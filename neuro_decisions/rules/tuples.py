"""`typing.NamedTuple` without `typing`, whose import costs a tenth of a hook's time budget."""

TYPE_CHECKING = False

__all__ = ["NamedTuple"]

if TYPE_CHECKING:
    from typing import NamedTuple
else:
    from collections import namedtuple

    class _FromAnnotations(type):
        def __new__(cls, name, bases, body):
            declared = super().__new__(cls, name, (), body)
            if not bases:
                return declared
            fields = list(declared.__annotations__)
            defaults = [body[field] for field in fields if field in body]
            made = namedtuple(name, fields, defaults=defaults, module=body["__module__"])
            for key, value in body.items():
                if key not in fields and (key in ("__doc__", "__str__") or key[:2] != "__"):
                    setattr(made, key, value)
            return made

    class NamedTuple(metaclass=_FromAnnotations):
        pass

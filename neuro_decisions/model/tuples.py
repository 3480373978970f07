"""`typing.NamedTuple` at a price that a hook can pay.

Importing `typing` costs a tenth of a hook's time budget, and so does `collections.namedtuple`,
which compiles a constructor for each of the thirty classes that a hook loads.
"""

TYPE_CHECKING = False

__all__ = ["NamedTuple"]

if TYPE_CHECKING:
    from typing import NamedTuple
else:
    from operator import itemgetter

    class _Fields(tuple):
        __slots__ = ()

        def __new__(cls, *values, **named):
            if named or len(values) != len(cls._fields):
                given, rest = cls._field_defaults | named, cls._fields[len(values) :]
                if len(values) > len(cls._fields) or not named.keys() <= {*rest} <= given.keys():
                    raise TypeError(f"{cls.__name__} takes {', '.join(cls._fields)}")
                values = (*values, *map(given.get, rest))
            return tuple.__new__(cls, values)

        @classmethod
        def _make(cls, values):
            made = tuple.__new__(cls, values)
            return made if len(made) == len(cls._fields) else cls(*made)

        def _replace(self, /, **changes):
            changed = tuple.__new__(type(self), map(changes.pop, self._fields, self))
            if changes:
                raise TypeError(f"{type(self).__name__} has no {', '.join(changes)}")
            return changed

        def _asdict(self):
            return dict(zip(self._fields, self, strict=True))

        def __getnewargs__(self):
            return tuple(self)

        def __repr__(self):
            fields = ", ".join(f"{name}={value!r}" for name, value in self._asdict().items())
            return f"{type(self).__name__}({fields})"

    class _FromAnnotations(type):
        def __new__(cls, name, bases, body):
            if not bases:
                return super().__new__(cls, name, (), body)
            fields = tuple(body.get("__annotations__") or type(name, (), body).__annotations__)
            defaults = {field: body[field] for field in fields if field in body}
            members = {field: property(itemgetter(place)) for place, field in enumerate(fields)}
            members |= {"_fields": fields, "__match_args__": fields, "_field_defaults": defaults}
            return type(name, (_Fields,), body | members | {"__slots__": ()})

    class NamedTuple(metaclass=_FromAnnotations):
        pass

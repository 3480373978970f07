"""The hooks' cheap NamedTuple behaves like the one that the type checker takes it for."""

import copy

import pytest

from neuro_decisions.model.tuples import NamedTuple


class Span(NamedTuple):
    first: int
    last: int = 9

    @property
    def length(self):
        return self.last - self.first


def test_it_is_a_tuple_with_names_defaults_and_methods():
    span = Span(first=2)
    assert span == (2, 9) == Span._make([2, 9]) == copy.deepcopy(span)
    assert (span.first, span.length, repr(span)) == (2, 7, "Span(first=2, last=9)")
    assert span._replace(last=3)._asdict() == {"first": 2, "last": 3}
    with pytest.raises(AttributeError):
        span.first = 1


@pytest.mark.parametrize(
    ("values", "named"), [((), {}), ((1, 2, 3), {}), ((1,), {"first": 1}), ((1,), {"other": 1})]
)
def test_wrong_fields_are_refused(values, named):
    with pytest.raises(TypeError):
        Span(*values, **named)

"""A caller of `Library` needs no import from below `veduta`."""

import inspect
import subprocess
import sys
import typing

import veduta

EXPORTED = {name: getattr(veduta, name) for name in veduta.__all__}


def annotations_of(thing):
    """A name that its module imports only for type checkers must be an exported one, or this raises."""
    module = vars(sys.modules[thing.__module__])
    return typing.get_type_hints(thing, localns=EXPORTED | module).values()


def named_by(kind):
    """The types in a class's fields, in its public methods and properties, and in `Batch[...]` as a base."""
    yield from annotations_of(kind)
    for base in getattr(kind, "__orig_bases__", ()):
        yield from typing.get_args(base)
    for name, member in inspect.getmembers(kind):
        function = getattr(member, "fget", None) or getattr(member, "func", member)
        if not name.startswith("_") and inspect.isfunction(function):
            yield from annotations_of(function)


def reached_from(kind):
    found, waiting = set(), [kind]
    while waiting:
        kind = waiting.pop()
        if isinstance(kind, list):  # a Callable's parameters
            waiting += kind
        elif origin := typing.get_origin(kind):
            waiting += [origin, *typing.get_args(kind)]
        elif isinstance(kind, type) and kind.__module__.startswith("veduta") and kind not in found:
            found.add(kind)
            waiting += named_by(kind)
    return found


def test_every_type_that_a_caller_passes_or_receives_is_exported():
    reached = reached_from(veduta.Library)

    assert {"Photo", "DateRange", "Failure", "Restored", "Scores"} <= {kind.__name__ for kind in reached}
    assert [kind for kind in reached if EXPORTED.get(kind.__name__) is not kind] == []


def test_the_exports_and_the_help_load_nothing_heavy():
    script = (
        "import sys; from veduta import Library, Photo, Entity, Disclosure, Failure; import veduta.cli; "
        "print(*{'numpy', 'torch', 'PIL', 'jinja2'} & sys.modules.keys())"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)

    assert run.stdout.split() == []

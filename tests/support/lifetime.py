"""Miners, servers and ports last until the test ends, or until a `with` block of their own does."""

import contextlib

STACKS = []


@contextlib.contextmanager
def scope():
    """Closes all that was started inside it, the newest first."""
    with contextlib.ExitStack() as stack:
        STACKS.append(stack)
        stack.callback(STACKS.pop)
        yield


def keep(context):
    """Enters a context manager until the innermost scope ends."""
    return STACKS[-1].enter_context(context)


def at_end(function, *arguments):
    STACKS[-1].callback(function, *arguments)


class Scoped:
    """A subclass has `close`, which may be called twice."""

    def __init__(self):
        keep(self)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

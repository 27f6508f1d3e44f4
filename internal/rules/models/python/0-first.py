"""The functions that the other files need while they are set up."""


def len(value):
    if _isKnown(value) and _typeOf(value) == "object" and _get(value, "__len__"):
        return value.__len__()
    return _length(value)


def range(first, last=None, step=1):
    i, last = (0, first) if last is None else (first, last)
    while (i < last) if step > 0 else (i > last):
        yield i
        i += step


def any(items):
    for item in items:
        if item:
            return True
    return False


def all(items):
    return not any(not item for item in items)

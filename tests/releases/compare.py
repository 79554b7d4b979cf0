"""Whether today's answer keeps a released one: fields may be added, and none may change."""


def differences(released, today, where=""):
    """Each released value that today's answer lacks or has changed."""
    if isinstance(released, dict) and isinstance(today, dict):
        for field, value in released.items():
            if field in today:
                yield from differences(value, today[field], f"{where}.{field}")
            else:
                yield f"{where}.{field} is gone"
    elif isinstance(released, list) and isinstance(today, list):
        if len(released) != len(today):
            yield f"{where} had {len(released)} items and has {len(today)}"
        else:
            for index, (before, now) in enumerate(zip(released, today, strict=True)):
                yield from differences(before, now, f"{where}[{index}]")
    elif released != today or type(released) is not type(today):
        yield f"{where} was {released!r:.200} and is {today!r:.200}"


def fields(value, where=""):
    """The fields in a JSON value, each with its type, for answers whose values may differ."""
    if isinstance(value, dict):
        return {path for name, item in value.items() for path in fields(item, f"{where}.{name}")}
    if isinstance(value, list):
        return {f"{where}: list"} | {path for item in value for path in fields(item, f"{where}[]")}
    return {f"{where}: {type(value).__name__}"}

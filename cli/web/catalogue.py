"""The reports and corrections that the desk offers, found in the registry and on the Ledger.

So one that is added to either has a page and a form here, with nothing more to write.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from inspect import Parameter, getmembers, isfunction, signature
from typing import Any, Literal, NamedTuple, get_args, get_origin

from werkzeug.datastructures import MultiDict

from cli.web.wording import about, title_of
from ledger import Ledger, Report
from ledger.frontend import REPORTS, Option, ReportType, parameter, refusal, words

_HAVE_THEIR_OWN_SCREENS = ("changes", "report", "search")
_DAYS = ("day", "first", "last")
_MOST_DIGITS = 18


class Field(NamedTuple):
    name: str
    kind: Literal["text", "day", "number", "flag", "list"] = "text"
    is_required: bool = False
    choices: Sequence[str] = ()
    hint: str = ""


class DeskReport(NamedTuple):
    """Anything that answers with a report."""

    name: str
    about: str
    section: str
    fields: Sequence[Field]
    covers: Literal["period", "day", "nothing"]
    draw: Callable[..., Report]  # given a Ledger, the fields' values and the scope

    @property
    def title(self) -> str:
        return title_of(self.name)

    def takes(self, name: str) -> bool:
        return any(field.name == name for field in self.fields)


class Correction(NamedTuple):
    name: str
    about: str
    fields: Sequence[Field]  # the reason and the second person among them
    call: Callable[..., Any]

    @property
    def title(self) -> str:
        return title_of(self.name)


def views() -> dict[str, DeskReport]:
    registered = {name: _registered_view(kind.name) for name, kind in REPORTS.items()}
    return registered | {name: v for name, v in _ledger_views().items() if name not in registered}


@cache
def corrections() -> dict[str, Correction]:
    """Each call that takes a second person and no file."""
    return {
        name: Correction(name, about(name, method), fields_of(method), method)
        for name, method in _methods_giving("Outcome").items()
        if "approved_by" in signature(method).parameters
    }


def fields_of(method: Callable[..., Any]) -> list[Field]:
    fields: list[Field] = []
    for each in list(signature(method).parameters.values())[1:]:
        hint = str(each.annotation)
        if each.name == "reading":
            [options] = get_args(each.annotation)
            fields += (
                Field(name, choices=_choices(h)) for name, h in options.__annotations__.items()
            )
        elif each.kind is Parameter.VAR_KEYWORD:
            fields += [Field("first", "day"), Field("last", "day")] * ("Days" in hint)
        elif each.name != "as_of" and "Callable" not in hint and "Path" not in hint:
            fields.append(_field(each, hint))
    return fields


def values_of(fields: Iterable[Field], typed: MultiDict[str, str]) -> dict[str, Any]:
    """The arguments that a form or an address gives. A field that is empty is left out."""
    values: dict[str, Any] = {}
    for field in fields:
        text = typed.get(field.name, "").strip()
        if field.kind == "list":
            text = " ".join(typed.getlist(field.name)).replace(",", " ").strip()
        if not text:
            continue
        if field.kind == "number" and not (text.isdecimal() and len(text) <= _MOST_DIGITS):
            raise refusal(words(parameter(field.name), " is not a whole number"), "Correct it.")
        readers: Mapping[str, Callable[[str], Any]] = {
            "list": str.split,
            "number": int,
            "flag": bool,
        }
        values[field.name] = readers.get(field.kind, str)(text)
    return values


def missing(fields: Iterable[Field], values: Mapping[str, Any]) -> list[str]:
    return [field.name for field in fields if field.is_required and field.name not in values]


def _field(each: Parameter, hint: str) -> Field:
    field = Field(each.name, is_required=each.default is Parameter.empty)
    if each.annotation is bool:
        return field._replace(kind="flag")
    if each.annotation is int:
        return field._replace(kind="number")
    if get_origin(each.annotation) is Literal:
        return field._replace(choices=get_args(each.annotation))
    if "Iterable" in hint or "Sequence" in hint:
        return field._replace(kind="list")
    return field._replace(kind="day") if each.name in _DAYS else field


def _choices(optional: object) -> tuple[str, ...]:
    """Those of a hint such as `Literal["skip", "book"] | None`."""
    return get_args(get_args(optional)[0])


def _methods_giving(*results: str) -> dict[str, Callable[..., Any]]:
    """A browser must never name a file on the serving machine, so none that takes a path."""
    return {
        name.replace("_", "-"): method
        for name, method in getmembers(Ledger, isfunction)
        if _name_of(method.__annotations__.get("return")) in results
        and not name.startswith("_")
        and not any("Path" in str(hint) for hint in method.__annotations__.values())
    }


def _name_of(annotation: object) -> object:
    """A type that the Ledger loads late is written in quotes, and so is a name already."""
    return getattr(annotation, "__name__", annotation)


@cache
def _ledger_views() -> dict[str, DeskReport]:
    found = {}
    for name, method in _methods_giving("Report", "Reconciliation").items():
        if name not in _HAVE_THEIR_OWN_SCREENS:
            takes = signature(method).parameters
            fields = [field for field in fields_of(method) if field.name != "day"]
            view = DeskReport(name, about(name, method), "A closer look", fields, "nothing", method)
            if "scope" in takes or "day" in takes:
                view = view._replace(covers="period" if "scope" in takes else "day")
            found[name] = view._replace(draw=partial(_report_of, method))
    return found


def _report_of(method: Callable[..., Any], ledger: Ledger, /, **values: Any) -> Report:
    if not {"as_of", "scope"} & signature(method).parameters.keys() and values.pop("as_of", None):
        raise refusal("this report is only of the present", "Go back to now.")
    drawn = method(ledger, **{name: v for name, v in values.items() if v is not None})
    return drawn if isinstance(drawn, Report) else drawn.report


@cache
def _registered_view(name: str) -> DeskReport:
    kind: ReportType = REPORTS[name]
    fields = [_option_field(*option) for option in kind.options.items()]

    def draw(ledger: Ledger, /, **values: Any) -> Report:
        return ledger.report(name, **values)

    section = kind.section or next(iter(REPORTS.values())).section or ""
    return DeskReport(name, about(name, kind.draw), section, fields, "period", draw)


def _option_field(name: str, option: Option) -> Field:
    field = Field(name, choices=option.choices, hint=option.help)
    if option.repeats:
        return field._replace(kind="list")
    return field if option.metavar or option.choices else field._replace(kind="flag")

"""What a house file means, once it has been parsed."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Annotated, Any, TypeVar, get_args, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic_core import ErrorDetails

from domain.casino import SECTION, Casino
from domain.games import GAMES
from domain.house import House, Table
from domain.ids import MOST_ID_CHARACTERS, id_key, tidy
from domain.problems import suggestion
from domain.settings import Amount, Fault, Read, Wrong, read_choice

_Model = TypeVar("_Model", bound=BaseModel)
_Path = tuple[str, ...]
_EXAMPLES = {"timezone": '"America/Los_Angeles"', "game": '"china-dragon"'}


class _TableKeys(BaseModel):
    """Those that any table has. The rest are its game's rules."""

    game: Annotated[str, Read(lambda value: read_choice(value, GAMES))]
    opening_tray: Amount = 0
    opening_jackpot: Amount = 0


def read_house(document: Mapping[str, Any]) -> tuple[House | None, list[Fault]]:
    """The house that a document describes, or else all that is wrong with it."""
    faults: list[Fault] = []
    file = _checked(_file_model(), {"casino": {}, **document}, (), faults)
    sections = document.get("tables")
    tables: dict[str, Table] = {}
    for name, section in sections.items() if isinstance(sections, dict) else ():
        path = ("tables", name)
        if id_key(name) in tables:
            faults.append(_fault(path, "is set up twice", "Letter case does not make a new table."))
        elif not 0 < len(tidy(name)) <= MOST_ID_CHARACTERS or "\0" in name:
            remedy = f"Use 1 to {MOST_ID_CHARACTERS} characters."
            faults.append(_fault(path, "is not a usable table name", remedy))
        elif table := _table(tidy(name), section, path, faults):
            tables[id_key(name)] = table
    if file is None or faults:
        return None, faults
    values = {key: value for key, value in file if key != "tables"}
    return House(Casino(**dict(values.pop("casino")), **values), tables), []


def _file_model() -> type[BaseModel]:
    """The casino's settings as the file lays them out: some under [casino], the rest beside it."""
    keys: dict[str, Any] = {}
    sections: dict[str, Any] = {}
    for setting in fields(Casino):
        home = sections if SECTION in get_args(setting.type) else keys
        home[setting.name] = (setting.type, setting)
    closed = ConfigDict(extra="forbid")
    casino = create_model("casino", __config__=closed, **keys)
    sections["tables"] = (dict[str, Any], {})
    return create_model("file", __config__=closed, casino=casino, **sections)


def _table(name: str, section: Any, path: _Path, faults: list[Fault]) -> Table | None:
    named = section.get("game") if isinstance(section, dict) else None
    game = GAMES.get(str(named).strip().lower())
    if game is None:
        _checked(_TableKeys, section, path, faults)
        return None
    model = create_model("table", __base__=(game.rules_model, _TableKeys))
    keys: Any = _checked(model, section, path, faults)
    if keys is None:
        return None
    if "opening_jackpot" in section and not keys.has_jackpot:
        cause = "is an unknown key at a table with no jackpot"
        faults.append(_fault((*path, "opening_jackpot"), cause, "Remove it."))
    rules = keys.model_dump(include=set(game.rules_model.model_fields))
    openings = keys.opening_tray, keys.opening_jackpot
    return Table(name, game.name, rules, game.has_fee_box, keys.has_jackpot, *openings)


def _checked(model: type[_Model], values: Any, path: _Path, faults: list[Fault]) -> _Model | None:
    try:
        return model.model_validate(values)
    except ValidationError as errors:
        own = (error for error in errors.errors() if error["type"] != "default_factory_not_called")
        faults += (_explained(error, model, path) for error in own)
        return None


def _explained(error: ErrorDetails, model: type[BaseModel], section: _Path) -> Fault:
    within = [str(key) for key in error["loc"] if key != "[key]"]
    path, kind = (*section, *within), error["type"]
    if isinstance(wrong := error.get("ctx", {}).get("error"), Wrong):
        return _fault(path, *wrong.args)
    if kind == "missing":
        example = _EXAMPLES.get(path[-1], "5")
        return _fault(path, "is missing", f"Add a line such as: {path[-1]} = {example}")
    if kind in ("extra_forbidden", "unexpected_keyword_argument"):
        known = _keys_at(model, within[:-1])
        cause = f"is an unknown key{suggestion(path[-1], known)}"
        return _fault(path, cause, f"Remove it, or use one of: {', '.join(known)}.")
    if kind in ("dict_type", "model_type", "dataclass_type"):
        return _fault(path, "is not a section", f"Start it with [{'.'.join(path)}].")
    return _fault(path, f"cannot be '{error['input']}'", f"{error['msg']}.")


def _keys_at(model: Any, path: Iterable[str]) -> list[str]:
    def keys_of(section: Any) -> dict[str, Any]:
        if hasattr(section, "model_fields"):
            return {key: field.annotation for key, field in section.model_fields.items()}
        return get_type_hints(section)

    for key in path:
        is_mapping = getattr(model, "__origin__", None) is dict
        model = get_args(model)[1] if is_mapping else keys_of(model)[key]
        if type(None) in get_args(model):  # an optional section
            model = get_args(model)[0]
    return list(keys_of(model))


def _fault(path: _Path, cause: str, remedy: str) -> Fault:
    return Fault(path, f"{'.'.join(path)} {cause}", remedy)

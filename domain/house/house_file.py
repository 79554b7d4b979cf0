"""What a house file means, once it has been parsed."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from functools import cache
from typing import Annotated, Any, TypeVar, get_args, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic_core import ErrorDetails

from domain.accounting.accounts import CAGE
from domain.calendar import BEGINNING
from domain.games import GAMES
from domain.house.casino import SECTION, Casino
from domain.house.funds import Fund, ReserveRules
from domain.house.house import House, Table
from domain.ids import MOST_ID_CHARACTERS, id_key, tidy
from domain.problems import suggestion
from domain.settings import Amount, Fault, Flag, Percentage, Read, Wrong, choice, read_text

_Model = TypeVar("_Model", bound=BaseModel)
_Path = tuple[str, ...]
_EXAMPLES = {"timezone": '"America/Los_Angeles"', "game": '"china-dragon"'}


def _read_game(value: Any) -> str:
    if 0 < len(name := tidy(read_text(value))) <= MOST_ID_CHARACTERS:
        return name.lower()
    raise Wrong("is not a usable name", f"Use 1 to {MOST_ID_CHARACTERS} characters.")


class _TableKeys(BaseModel):
    """The keys that every table has. Any other key belongs to the table's game."""

    game: Annotated[str, Read(_read_game)]
    log: Annotated[str, choice("hands", "none")] = "hands"
    banked: Flag | None = None
    fee_box: Flag | None = None
    jackpot: Flag | None = None
    opening_tray: Amount = 0
    opening_jackpot: Amount = 0
    fund: Annotated[str, Read(read_text)] | None = None


class _FundKeys(BaseModel):
    model_config = ConfigDict(extra="forbid")

    opening: Amount = 0
    opening_reserve: Amount = 0
    reserve_percent: Percentage = 0
    reseed: Amount = 0


def read_house(document: Mapping[str, Any]) -> tuple[House | None, list[Fault]]:
    """The house that a document describes, or else all that is wrong with it."""
    faults: list[Fault] = []
    document = _without_strict(document, faults)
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
    values = {key: value for key, value in file if key not in ("tables", "funds")}
    casino = _in_order(Casino(**dict(values.pop("casino")), **values), faults)
    funds = _funds(file.funds, sections or {}, faults)  # type: ignore[attr-defined]
    return None if faults else House(casino, tables, funds=funds), faults


def _without_strict(document: Mapping[str, Any], faults: list[Fault]) -> Mapping[str, Any]:
    """Release 2 had a setting for what is now the only way of working. Its `true` still reads."""
    controls = document.get("controls")
    if not isinstance(controls, dict) or "strict" not in controls:
        return document
    if controls["strict"] is not True:
        cause = "cannot be turned off: every row of status now holds its day open"
        remedy = "Delete this line. Days that are already closed stay closed."
        faults.append(_fault(("controls", "strict"), cause, remedy))
    return {**document, "controls": {key: controls[key] for key in controls if key != "strict"}}


@cache
def _file_model() -> type[BaseModel]:
    """The casino's settings as the file lays them out: some under [casino], the rest beside it."""
    keys: dict[str, Any] = {}
    sections: dict[str, Any] = {}
    for setting in fields(Casino):
        home = sections if SECTION in get_args(setting.type) else keys
        home[setting.name] = (setting.type, setting)
    closed = ConfigDict(extra="forbid")
    casino = create_model("casino", __config__=closed, **keys)
    sections["funds"] = (dict[str, _FundKeys], {})
    sections["tables"] = (dict[str, Any], {})
    return create_model("file", __config__=closed, casino=casino, **sections)


@cache
def _table_model(rules_model: type[BaseModel] | None) -> type[BaseModel]:
    """The keys that every table has, together with those of its game's rules."""
    bases = (rules_model, _TableKeys) if rules_model else (_TableKeys,)
    return create_model("table", __base__=bases, __cls_kwargs__={"extra": "forbid"})


def _table(name: str, section: Any, path: _Path, faults: list[Fault]) -> Table | None:
    given = section if isinstance(section, dict) else {}
    game = GAMES.get(str(given.get("game")).strip().lower())
    is_logged = str(given.get("log", "hands")).strip().lower() != "none"
    if game is None and is_logged:
        if keys := _checked(_TableKeys, section, path, faults):
            cause = f"cannot be '{keys.game}'{suggestion(keys.game, GAMES)}"
            remedy = f'Use {" or ".join(GAMES)}. For a table with no hand log, add: log = "none"'
            faults.append(_fault((*path, "game"), cause, remedy))
        return None
    # With no log there is nothing to rule on, so a game's rules may be left out.
    rules_model = (
        game.rules_model if game and (is_logged or given.keys() - _TableKeys.model_fields) else None
    )
    read: Any = _checked(_table_model(rules_model), section, path, faults)
    if read is None:
        return None
    usual = {"banked": True, "fee_box": False, "jackpot": "fund" in given}
    if game:
        has_jackpot = (read if rules_model else game.rules_model.model_construct()).has_jackpot
        usual = {"banked": game.is_banked, "fee_box": game.has_fee_box, "jackpot": has_jackpot}
    has = {key: given.get(key, default) for key, default in usual.items()}
    fixed = (key for key in usual if is_logged and has[key] != usual[key])
    faults += (_fault((*path, key), "is the game's own, with a log", "Remove it.") for key in fixed)
    if "opening_jackpot" in given and not has["jackpot"]:
        cause = "is an unknown key at a table with no jackpot"
        faults.append(_fault((*path, "opening_jackpot"), cause, "Remove it."))
    if "fund" in given and not has["jackpot"]:
        needed = (
            "jackpot_drop, the most that a hand gives" if game and game.name == "poker" else None
        )
        remedy = f"Remove it, or add {needed}." if needed else "Remove it."
        faults.append(_fault((*path, "fund"), "is set at a table with no jackpot", remedy))
    return Table(
        name,
        read.game,
        read.model_dump(include=set(rules_model.model_fields)) if rules_model else {},
        has_fee_box=has["fee_box"],
        has_jackpot=has["jackpot"],
        opening_tray=read.opening_tray,
        opening_jackpot=read.opening_jackpot,
        is_banked=has["banked"],
        opens_logged=is_logged,
    )


def _funds(
    sections: Mapping[str, _FundKeys], tables: Mapping[str, Any], faults: list[Fault]
) -> dict[str, Fund]:
    """Each fund with its tables. `setup` decides on which day a table joins."""
    members: dict[str, dict[str, str]] = {id_key(name): {} for name in sections}
    for table, keys in tables.items():
        if "fund" not in keys:
            continue
        if id_key(name := read_text(keys["fund"])) in members:
            members[id_key(name)][tidy(table)] = BEGINNING
        else:
            cause = f"cannot be '{name}'{suggestion(name, sections)}"
            remedy = f"Correct the name, or add a section [funds.{name}]."
            faults.append(_fault(("tables", table, "fund"), cause, remedy))
    funds: dict[str, Fund] = {}
    for name, keys in sections.items():
        path, key = ("funds", name), id_key(name)
        if key in funds:
            faults.append(_fault(path, "is set up twice", "Letter case does not make a new fund."))
        elif not 0 < len(tidy(name)) <= MOST_ID_CHARACTERS or "\0" in name or key == CAGE:
            remedy = f"Use 1 to {MOST_ID_CHARACTERS} characters, and not the word {CAGE}."
            faults.append(_fault(path, "is not a usable name for a fund", remedy))
        rules = (ReserveRules(BEGINNING, keys.reserve_percent, keys.reseed),)
        funds[key] = Fund(
            tidy(name), keys.opening, keys.opening_reserve, BEGINNING, rules, members[key]
        )
    return funds


def _in_order(casino: Casino, faults: list[Fault]) -> Casino:
    """The shifts in order from the start of the gaming day, where the first must begin."""
    starts = casino.day_starts
    shifts = sorted(casino.shifts.items(), key=lambda shift: (shift[1] < starts, shift[1]))
    if shifts and shifts[0][1] != starts:
        cause = f"has none that starts with the gaming day, at {starts}"
        faults.append(_fault(("casino", "shifts"), cause, "Start the first shift at day_starts."))
    return replace(casino, shifts=dict(shifts))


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

"""Opening a jackpot fund, changing its reserve's rules, and a table's joining it."""

from collections.abc import Iterator

from domain import events as ev
from domain.booking import Draft, Subject
from domain.calendar import BEGINNING
from domain.games import GAMES
from domain.house.funds import Fund, ReserveRules
from domain.house.house import Table
from domain.ids import entry_id, id_key
from domain.money import dollars
from domain.rules.house_changes.setup import GIVE_A_LATER_DAY, Change, Setup, still_planned
from domain.settings import Fault, Settings
from domain.steps import parameter, step, words


def fund_changes(setup: Setup) -> Iterator[Change | Fault]:
    """A fund that the house file leaves out stays as it is."""
    known_funds = setup.known.funds if setup.known else {}
    yield from _names_in_use(setup)
    for key, fund in setup.house.funds.items():
        if known := known_funds.get(key):
            yield from _corrected_opening(setup, known, fund)
            yield from _changes(setup, known, fund)
        else:
            yield _opening(setup, fund)
    for table in setup.house.tables.values():
        yield from _membership(setup, table)
    for fund in {**known_funds, **setup.house.funds}.values():
        yield from _disagreements(setup, fund)


def _names_in_use(setup: Setup) -> Iterator[Fault]:
    """A count sheet names a fund where it names a table or a cage, so the names must differ."""
    houses = [setup.house, *([setup.known] if setup.known else [])]
    funds = {key: fund for house in houses for key, fund in house.funds.items()}
    for key, fund in funds.items():
        if any(key in house.tables or house.is_cage(fund.name) for house in houses):
            cause = f"{fund.name} is the name of a jackpot fund, and also of a table or a cage"
            yield Fault(("funds", fund.name), cause, "Give the new one another name.")


def _opening(setup: Setup, fund: Fund) -> Change:
    opened = ev.FundOpened(
        fund=fund.name, opening=fund.opening, opening_reserve=fund.opening_reserve
    )
    rules = _about(fund.name, setup.first_open_day), [opened, _rules_event(fund)]
    return Change(f"Added the jackpot fund {fund.name}, with {_held(fund)}.", Draft(*rules))


def _corrected_opening(setup: Setup, known: Fund, fund: Fund) -> Iterator[Change | Fault]:
    """An opening can be corrected until its day is closed. Both figures stay on record."""
    # The ledger counts the opening jackpots of a fund's first tables as part of the fund's own.
    meter, reserve = known.opening - known.opening_from_tables, known.opening_reserve
    if (meter, reserve) == (fund.opening, fund.opening_reserve):
        return
    if known.opened_on < setup.first_open_day:
        yield Fault(
            ("funds", fund.name, "opening" if meter != fund.opening else "opening_reserve"),
            f"the opening of the fund {known.name} can no longer change: its first day is closed",
            f"Put it back to opening = {dollars(meter)} and opening_reserve = {dollars(reserve)}."
            " Money that moved needs an adjustment.",
        )
        return
    more = ev.FundOpened(
        fund=known.name,
        opening=fund.opening - meter,
        opening_reserve=fund.opening_reserve - reserve,
    )
    draft = Draft(_about(known.name, known.opened_on), [more])
    yield Change(
        f"Corrected the fund {known.name}: it opened with {_held(fund)}.",
        draft,
        corrected_table=known.name,
    )


def _held(fund: Fund) -> str:
    meter, reserve = dollars(fund.opening), dollars(fund.opening_reserve)
    return f"{meter:,} on the meter and {reserve:,} in reserve"


def _changes(setup: Setup, known: Fund, fund: Fund) -> Iterator[Change | Fault]:
    [wanted], latest = fund.rules, known.rules[-1]
    day = setup.day if setup.applies_from else setup.open_today
    replaced = [known.rules_on(day), *(rules for rules in known.rules if rules.day > day)]
    if all(_is_same(rules, wanted) for rules in replaced):
        return
    what = f"the reserve's rules of {known.name}"
    played = (setup.last_day_played.get(table, BEGINNING) for table in known.tables_on(day))
    if not setup.applies_from and _is_same(latest, wanted):
        yield still_planned(what, latest.day)
    elif day < setup.first_open_day:
        yield Fault(
            ("funds", fund.name), f"{what} cannot change from {day}: it is closed", GIVE_A_LATER_DAY
        )
    elif (last := max(played, default=BEGINNING)) >= day:
        cause = f"{what} cannot change from {day}: its tables have play on {last}"
        yield Fault(("funds", fund.name), cause, GIVE_A_LATER_DAY)
    else:
        event = _rules_event(fund, known.name)
        yield Change(f"Changed {what} from {day}.", Draft(_about(known.name, day), [event]))


def _membership(setup: Setup, table: Table) -> Iterator[Change | Fault]:
    known = setup.known.tables.get(id_key(table.name)) if setup.known else None
    was = setup.known.fund_joined_by(known.name) if setup.known and known else None
    fund, path = setup.house.fund_joined_by(table.name), ("tables", table.name, "fund")
    if was and known:
        if not fund or id_key(fund.name) != id_key(was.name):
            cause = f"table {known.name} plays for the fund {was.name}, and cannot leave it"
            yield Fault(path, cause, f'Put back fund = "{was.name}", or set a new table up.')
        elif not setup.applies_from and (day := was.tables[known.name]) > setup.open_today:
            yield Change(f"Table {known.name} joins the fund {was.name} on {day}.")
        elif setup.applies_from and setup.day < was.tables[known.name]:
            yield _joining(setup, known, was.name, setup.day, path)
    elif fund:
        name = (setup.known.funds.get(id_key(fund.name), fund) if setup.known else fund).name
        yield _joining(setup, known or table, name, _first_day_in_fund(setup, table), path)


def _first_day_in_fund(setup: Setup, table: Table) -> str:
    if setup.known and setup.applies_from:
        return setup.day
    has_played = any(id_key(name) == id_key(table.name) for name in setup.last_day_played)
    return setup.open_today if has_played else setup.first_open_day


def _joining(
    setup: Setup, table: Table, fund: str, day: str, path: tuple[str, ...]
) -> Change | Fault:
    """The table's hands that are already booked from that day on move to the fund."""
    cannot = f"table {table.name} cannot join the fund {fund} from {day}"
    if day < setup.first_open_day:
        return Fault(path, f"{cannot}: it is closed", GIVE_A_LATER_DAY)
    in_the_way = [own for own in setup.own_jackpot_entries.get(table.name, ()) if own[0] >= day]
    if in_the_way:
        on, entry = max(in_the_way)
        remedy = words(GIVE_A_LATER_DAY, " Or first run: ", step("reverse", entry=entry))
        return Fault(path, f"{cannot}: its own jackpot was counted or adjusted on {on}", remedy)
    opening = setup.house.tables[id_key(table.name)].opening_jackpot  # this setup may correct it
    joined = ev.FundJoined(fund=fund, opening=opening if day == BEGINNING else 0)
    since = "" if day == BEGINNING else f" from {day}, and brings what its own jackpot holds"
    told = words(f"Table {table.name} plays for the fund {fund}{since}.")
    if day > setup.first_open_day and not setup.applies_from:
        told += words(
            " For an earlier open day, run setup again with ", parameter("applies_from"), "."
        )
    return Change(told, Draft(_about(table.name, day), [joined]), joining_table=table.name)


def _disagreements(setup: Setup, fund: Fund) -> Iterator[Fault]:
    """Every table of a fund must play the same game, with the same rules on what wins the fund."""
    known = setup.known.funds.get(id_key(fund.name)) if setup.known else None
    tables = {**(setup.known.tables if setup.known else {}), **setup.house.tables}
    names = [*(known.tables if known else ()), *fund.tables]
    retired = (
        {key for key, old in setup.known.tables.items() if old.retired_on} if setup.known else set()
    )
    first_with: dict[str, tuple[str, object]] = {}
    for table in (tables[key] for key in dict.fromkeys(map(id_key, names)) if key not in retired):
        for key, value in _what_wins(table).items():
            other, theirs = first_with.setdefault(key, (table.name, value))
            if theirs != value:
                yield Fault(
                    ("tables", table.name, key),
                    f"the tables of the fund {fund.name} must agree on what wins it, and {key} is"
                    f" {_as_written(theirs)} at {other} but {_as_written(value)} at {table.name}",
                    f"Give both tables the same {key}, or a fund each.",
                )
                break


def _what_wins(table: Table) -> Settings:
    if not table.latest_rules:  # a table with no hand log need not state its rules
        return {"game": table.game}
    model = GAMES[table.game].rules_model
    rules = model.stored(table.latest_rules)
    return {"game": table.game} | {key: getattr(rules, key) for key in model.jackpot_terms}


def _as_written(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else f'"{value}"'


def _is_same(one: ReserveRules, other: ReserveRules) -> bool:
    return (one.percent, one.reseed) == (other.percent, other.reseed)


def _rules_event(fund: Fund, name: str | None = None) -> ev.Event:
    [rules] = fund.rules
    return ev.ReserveRulesSet(fund=name or fund.name, percent=rules.percent, reseed=rules.reseed)


def _about(name: str, day: str) -> Subject:
    return Subject(entry_id("table", id_key(name)), "table", day, name)

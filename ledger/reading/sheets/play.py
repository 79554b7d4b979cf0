"""Rows of a play log, gathered into hands and slips."""

from collections import Counter
from collections.abc import Iterator
from hashlib import blake2b
from operator import itemgetter

from domain.accounting.holdings import IN_CHIPS
from domain.entries.actions import ACTIONS, slip_kinds
from domain.entries.columns import (
    BESIDE_TIME,
    LAST_COLUMNS,
    PLAY_COLUMNS,
    SLIP_COLUMNS,
    SheetColumn,
)
from domain.entries.entries import Hand, Row, Slip
from domain.entries.identity import content_details
from domain.ids import DEALER, id_key, label_key, serial_number
from domain.problems import Refused, refusal
from domain.rules.intake.slips import WrittenSlip, slip_details
from domain.spelling import plain_ref
from ledger.reading.cells import Memo, RawRows, Unended, read_note
from ledger.reading.layout import Layout
from ledger.reading.limits import MOST_HAND_ROWS
from ledger.reading.sheets.hands import OpenHand, OpenHands, row_values
from ledger.reading.sheets.margins import TOTAL_WORD, may_be_margin
from ledger.reading.sheets.sheet import Read, Rejected, Sheet, SheetReader, Values, cut_line
from ledger.reading.values.actions import checked_amount, closing_actions, usual_shapes
from ledger.reading.values.cards import CARDS
from ledger.reading.values.clock import MINUTES_AND_SECONDS
from ledger.reading.values.ids import IDS, PLAYERS, read_id, read_ref
from ledger.reading.values.tenders import read_tender

_REPEAT = SheetColumn("repeat", "text", is_written=False)
_KEYS = Memo(lambda text: label_key(read_id(text)))


class _Unusual(Exception):
    """The row needs the careful reading."""


def _new_player(text: str) -> str:
    if TOTAL_WORD.search(text):
        raise _Unusual
    return PLAYERS.read(text)


class PlayReader(SheetReader):
    layout = Layout(
        "play",
        "play log",
        (*PLAY_COLUMNS, *SLIP_COLUMNS, *BESIDE_TIME, _REPEAT, LAST_COLUMNS[-1]),
        required=[column.name for column in PLAY_COLUMNS[:6]],
        known_by=["action"],
    )
    entry_types = (Hand, Slip)

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        self._hands = OpenHands(sheet)
        self._repeats: Counter[bytes] = Counter()

    @staticmethod
    def values_of(entry: Hand | Slip) -> list[Values]:
        if isinstance(entry, Hand):
            return [row_values(row, entry.table, entry.label) for row in entry.rows]
        # Like slips with no ref are numbered, or the second would come back as a duplicate.
        repeat = str(entry.repeat) if entry.repeat > 1 else ""
        return [row_values(entry.row, entry.table, "") | {"repeat": repeat, **entry.details}]

    def read(self, rows: RawRows) -> Iterator[Read]:
        """Nearly every row is a sound step of a hand, and is read here by look-ups alone.

        This is the import's inner loop. A row with a new spelling, or anything else unusual,
        goes to `_read_carefully`, which could read every row, and to the same result.
        """
        sheet, places = self.sheet, self.sheet.header.places
        width = len(sheet.header.names)
        pick = itemgetter(*(places.get(column.name, width) for column in PLAY_COLUMNS))
        absent, zones = [""], [places[name] for name in ("time_zone", "zone") if name in places]
        usual_width = -1 if sheet.header.zone else width
        tables, actions, amounts = sheet.tables.known, sheet.actions.known, sheet.amounts.known
        ids, players, label_keys, holdings = (m.known for m in (IDS, PLAYERS, _KEYS, CARDS))
        hands, hours = self._hands.by_key, sheet.clock.hours
        # A jackpot payout may have a tender, which this loop does not read.
        with_tender = slip_kinds() if "tender" in places else ()
        shapes = {shape for shape in usual_shapes() if shape[0] not in with_tender}
        closing = closing_actions()
        for line, cells, text in rows:
            try:
                is_usual = len(cells) == usual_width and type(cells) is list
                if not is_usual or (zones and (cells[zones[0]] or cells[zones[-1]])):
                    raise _Unusual
                when, table, label, action, player, written, cards, ref, dealer, note = pick(
                    cells + absent
                )
                action = actions[action] if action in actions else sheet.actions.read(action)
                player = players[player] if player in players else _new_player(player)
                amount = amounts[written] if written in amounts else sheet.amounts.read(written)
                cards = cards and (holdings.get(cards) or CARDS.read(cards))
                shape = action, player == DEALER, not player, amount is None, not cards
                if shape not in shapes or (
                    (ref or note) and (sheet.flaw(cells) or TOTAL_WORD.search(ref))
                ):
                    raise _Unusual
                if ref or note:
                    ref, note = read_ref(ref), read_note(note)
                hour, within = hours.get(when[:13] + when[19:]), when[13:19]
                if hour and within in MINUTES_AND_SECONDS:
                    at = f"{hour[0]}{within}{hour[1]}"
                else:
                    at = sheet.clock.stored_time(when, table, line)
                row = Row(at, action, player, amount, cards, ids[dealer], ref, note, line)
                try:
                    hand = hands[tables[table], label_keys[label]]
                except KeyError:
                    hand = self._hand(sheet.tables.read(table), label, line, text)
                if hand.bad_rows or len(hand.rows) >= MOST_HAND_ROWS:
                    raise _Unusual
            except (_Unusual, KeyError, Refused):
                pass
            else:
                hand.rows.append(row)
                if action in closing:
                    yield self._hands.close(hand)
                continue
            if entry := self._read_carefully(line, cells, text):
                yield entry

    def unfinished(self) -> Iterator[Rejected]:
        return self._hands.unfinished()

    def _read_carefully(self, line: int, cells: list[str], text: str) -> Read | None:
        sheet = self.sheet
        if sheet.is_filler(cells):
            return None
        if may_be_margin(text) and sheet.margins.is_margin(cells):
            problems = sheet.margins.problems_of_totals(line, text)
            return (
                Rejected(problems, [{"note": text}], "play", [line], sheet.source)
                if problems
                else None
            )
        named = sheet.named_cells(cells, line)
        flaw = sheet.flaw(cells) or self._cut_dealer(cells, named)
        flaw = flaw or sheet.margins.doubt_about_slip(named, line)
        values, errors = sheet.read_cells(named, line)
        row = None
        if "action" in values and not flaw:
            self._check_columns(values["action"], line)
        try:
            row = None if flaw or errors else self._row(values, line)
        except Refused as error:
            errors = [error]
        if row:
            return self._sound(row, values, named, text)
        kept = sheet.kept(named, {} if flaw else values)
        if flaw:  # its cells cannot be trusted, so the row is kept in the note for retyping
            kept = {name: kept.get(name, "") for name in ("time", "table", "hand")} | {"note": text}
        if flaw or not values.keys() & {"time", "action"}:
            errors = [flaw or errors[0]]  # one message is enough for a line that is hardly a row
        problems = [p for error in errors for p in sheet.problems(error, line, text)]
        if hand := self._home_of_bad_row(line, text, values, kept):
            self._hands.add_bad(hand, kept, problems)
            return self._hands.close(hand) if values.get("action") in closing_actions() else None
        if (repeat := _count(self._repeats, kept)) > 1:
            kept["repeat"] = str(repeat)
        return Rejected(problems, [kept], "play", [line], sheet.source)

    def _sound(self, row: Row, values: Values, named: dict[str, str], text: str) -> Read | None:
        if self._is_slip(values):
            return self._slip(row, values, named)
        hand = self._hand(values["table"], named["hand"], row.line, text)
        self._hands.add(hand, row, text)
        return self._hands.close(hand) if row.action in closing_actions() else None

    def _cut_dealer(self, cells: list[str], named: dict[str, str]) -> Refused | None:
        """A file that stops at D, in a hand dealt by D9, was cut."""
        header, dealer = self.sheet.header, named.get("dealer", "").strip()
        if type(cells) is Unended and dealer and header.places["dealer"] == len(header.names) - 1:
            table = self.sheet.tables.known.get(named.get("table", ""), "")
            hand = self._hands.by_key.get((table, label_key(named.get("hand", ""))))
            dealers = {row.dealer for row in hand.rows} if hand else set()
            if dealer not in dealers and any(name.startswith(dealer) for name in dealers):
                return cut_line()
        return None

    def _is_slip(self, values: Values) -> bool:
        action = ACTIONS[values["action"]]
        if action.may_stand_alone and values.get("table") and not values.get("hand"):
            return self.sheet.house.table(values["table"]).is_ever_unlogged
        return action.is_slip

    def _row(self, values: Values, line: int) -> Row:
        action, player, cards = values["action"], values["player"], values["cards"]
        if "player" not in ACTIONS[action].cells and not plain_ref(player):
            player = ""
        if not values["table"] and ACTIONS[action].needs_table:
            raise refusal("the row has no table", "Fill in its table.")
        if not values["hand"] and not self._is_slip(values):
            raise refusal("the row has no hand id", "Fill in the hand that it is part of.")
        amount = checked_amount(action, player, values["amount"], cards)
        if self._is_slip(values):
            values["details"] = self._details(values, player)
        elif ACTIONS[action].may_stand_alone and self._tender(values) not in ("", IN_CHIPS):
            raise refusal(
                f"in a hand, a {action} is paid only in chips",
                "Empty the tender cell, and add a cash-out row for what the cage paid.",
            )
        rest = values["dealer"], values["ref"], values["note"]
        return Row(values["time"], action, player, amount, cards, *rest, line)

    def _tender(self, values: Values) -> str:
        return read_tender(values["tender"], self.sheet.settings.tenders)

    def _details(self, values: Values, player: str) -> dict[str, str]:
        """The slip's further cells, as its action takes them."""
        action, day = ACTIONS[values["action"]], self.sheet.clock.gaming_day(values["time"])
        cells = {column.name: values[column.name] for column in SLIP_COLUMNS}
        cells["tender"] = self._tender(values)
        table = values["table"] if action.at_table else ""
        written = WrittenSlip(action, day, table, player, values["ref"], cells)
        details, unused = slip_details(written, self.sheet.house.cages)
        for column in unused:
            self.sheet.notice(
                f"ignored the column {column} on {action.name} rows that cannot use it"
            )
        return details

    def _check_columns(self, action: str, line: int) -> None:
        """A file of slips may lack columns, until a row needs one."""
        declared, header = ACTIONS[action], self.sheet.header
        needs = {
            # A slip with no table is the cage's. Refuse if an unknown column may hold its table.
            "table": declared.needs_table or (declared.at_table and header.ignored),
            "hand": action not in slip_kinds(),
            "player": declared.cells.get("player"),
        }
        if missing := [name for name in needs if needs[name] and name not in header.places]:
            raise Refused(*self.sheet.problems(header.lacking(missing), line))

    def _hand(self, table: str, written: str, line: int, text: str) -> OpenHand:
        if not table or not (label := IDS.read(written)):
            raise _Unusual
        key = table, _KEYS.read(written)
        return self._hands.by_key.get(key) or self._hands.begin(key, label, line, text)

    def _slip(self, row: Row, values: Values, named: dict[str, str]) -> Slip:
        table = values["table"]
        if values["hand"]:
            self.sheet.notice(f"ignored the hand id on {row.action} rows")
        if row.note.lower() in ("void", "voided") and row.amount:
            self.sheet.notice(f"line {row.line} is read like any other, though its note says void")
        if table and not ACTIONS[row.action].at_table:
            self.sheet.notice(f"ignored the table on {row.action} rows")
            table = ""
        if not table and row.action == "buy-in" and not self.sheet.house.cages:
            self.sheet.notice("took buy-in rows with no table to be at the cage")
        details = values["details"]
        repeat = 1
        if not row.ref:
            content = row.at, row.action, table, id_key(row.player), row.amount, id_key(row.dealer)
            repeat = serial_number(named.get("repeat", "").strip()) or _count(
                self._repeats, (content, content_details(details))
            )
        day = self.sheet.clock.gaming_day(row.at)
        has_offset = not row.ref and self.sheet.has_offset(named)
        scope = (self.sheet.house.casino.refs_unique_by or "") if row.ref else ""
        return Slip(self.sheet.source, table, day, row, repeat, scope, has_offset, details)

    def _home_of_bad_row(
        self, line: int, text: str, values: Values, kept: dict[str, str]
    ) -> OpenHand | None:
        """The hand that must not be booked without this row."""
        action, table, label = values.get("action"), values.get("table"), values.get("hand")
        if action and self._is_slip(values):
            return None
        if table and label:
            return self._hand(table, label, line, text)
        if action or (label and "time" in values):
            key = table or id_key(kept.get("table", "")[:200]), _KEYS.read(label or "")
            return self._hands.home_of_stray(key, action in closing_actions(), line, text)
        is_whole = "action" in kept and "time" in values  # a slip, but for its action's name
        return None if is_whole else self._hands.spoil_all(line, text)


def _count(repeats: Counter[bytes], content: object) -> int:
    key = blake2b(ascii(content).encode(), digest_size=16).digest()  # smaller than the row
    repeats[key] += 1
    return repeats[key]

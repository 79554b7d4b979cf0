"""One spelling for each player: the first that the ledger met."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import structs

from domain.accounting.accounts import split_account
from domain.accounting.holdings import PAID_OUT, PRIZE_POOL, PROMOTIONS, TOURNAMENT_FEES
from domain.entries.entries import Count, Hand, Slip, rows_in
from domain.ids import DEALER, id_key, is_anonymous
from domain.spelling import plain_id, plain_ref
from domain.steps import step, words
from ledger.commands.importing.preparing import Prepared, prepare
from projections.models.queries.cages import accounts_of
from projections.models.totals import oddly_spelt_players, spellings
from projections.store.database import Database

_NAMES_A_QUERY = 500
_MOST_CARD_DIGITS = 16
_MOST_NOTICES = 10
_PLACES_NAMED_BY = {"tournament": (PRIZE_POOL, TOURNAMENT_FEES), "account": (PROMOTIONS, PAID_OUT)}


class Roster:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._by_folded = {"": "", DEALER: DEALER}
        self._usual = set(self._by_folded)
        self.newcomers: list[str] = []
        self.notices: list[str] = []

    def respell(self, chunk: Sequence[Prepared]) -> Sequence[Prepared]:
        names = dict.fromkeys([player for prepared in chunk for player in prepared.players])
        self._meet([name for name in names if name not in self._usual])
        return chunk if self._usual.issuperset(names) else list(map(self._respelled, chunk))

    def with_known_names(self, slip: Slip) -> Slip:
        """A tournament or an expense account also keeps the spelling that the ledger first met."""
        known = {
            column: self._owners.setdefault((column, id_key(name)), name)
            for column, name in slip.details.items()
            if column in _PLACES_NAMED_BY
        }
        return structs.replace(slip, details={**slip.details, **known}) if known else slip

    @cached_property
    def _owners(self) -> dict[tuple[str, str], str]:
        return {
            (column, id_key(owner)): owner
            for column, places in _PLACES_NAMED_BY.items()
            for place in places
            for _, owner in map(split_account, accounts_of(self._db, place))
        }

    def _meet(self, names: Sequence[str]) -> None:
        strangers: dict[str, str] = {}
        for spelling in names:
            strangers.setdefault(id_key(spelling), spelling)
        keys = [folded for folded in strangers if folded not in self._by_folded]
        known = self._spellings(keys)
        newcomers = []
        for folded in keys:
            name = folded if is_anonymous(folded) else known.get(folded) or self._odd.get(folded)
            if not name:
                newcomers.append(name := strangers[folded])
            self._by_folded[folded] = name
            self._usual.add(name)
        self.newcomers += newcomers
        self.notices += (
            f"'{name}' is booked as one player's name. For unrated players, write anon"
            for name in newcomers
            if not plain_ref(name)
        )
        self._compare_numbers([name for name in newcomers if name.isascii() and name.isdigit()])

    def _spellings(self, keys: Sequence[str]) -> dict[str, str]:
        batches = (
            keys[start : start + _NAMES_A_QUERY] for start in range(0, len(keys), _NAMES_A_QUERY)
        )
        return {key: name for batch in batches for key, name in spellings(self._db, batch).items()}

    @cached_property
    def _odd(self) -> dict[str, str]:
        """Release 1 kept curly apostrophes and the like. Such a player stays one person."""
        return {id_key(plain_id(name)): name for name in reversed(oddly_spelt_players(self._db))}

    def _compare_numbers(self, numbers: Sequence[str]) -> None:
        """00417 and 417 may be two cards, or one that a spreadsheet took for a number."""
        paddings = {
            number: {number.lstrip("0").zfill(width) for width in range(1, _MOST_CARD_DIGITS + 1)}
            - {number}
            for number in numbers
        }
        known = self._spellings([other for others in paddings.values() for other in others])
        for number, others in paddings.items():
            for other in (other for other in others if other in known or other in self._by_folded):
                short, padded = sorted((number, other), key=len)
                notice = words(
                    f"players {padded} and {short} differ only in leading zeros, and are booked as"
                    " two. If they are one person: ",
                    step("merge-players", short, padded),
                )
                if notice not in self.notices and len(self.notices) < _MOST_NOTICES:
                    self.notices.append(notice)

    def _respelled(self, prepared: Prepared) -> Prepared:
        entry = prepared.entry
        if isinstance(entry, Count) or self._usual.issuperset(prepared.players):
            return prepared
        rows = [
            structs.replace(row, player=self._by_folded[id_key(row.player)])
            for row in rows_in(entry)
        ]
        entry = (
            structs.replace(entry, rows=rows)
            if isinstance(entry, Hand)
            else structs.replace(entry, row=rows[0])
        )
        # Afresh, since the ruling had the other spellings, and an odd one has another fingerprint.
        return prepare(entry)

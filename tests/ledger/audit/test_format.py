"""Every stored event, pinned. If a test here fails, add a new version: never change the old one."""

import ast
import re
from pathlib import Path

import pytest
from msgspec.structs import astuple, fields

from domain import events as ev
from domain.events import transfers_of
from ledger.log.codec import DECODERS, encode
from ledger.log.log import leaf
from ledger.log.merkle import leaf_hash
from tests.ledger.audit import outsider
from tests.ledger.audit.tampering import leaves_in
from tests.support import ON_BOTH, ROOT, run_sql

PAGE = (ROOT / "docs" / "events.md").read_text(encoding="utf-8")
ROW = '"at":"2026-03-01T20:00:00-08:00"'
MONEY = f'{ROW},"player":"P1","amount":500'
HEADING = (
    f'"kind":"hand","size":2,"table":"T","label":"7",{ROW},"day":"2026-03-01",'
    '"posting_day":"2026-03-02","recorded_at":"2026-03-02T14:05:00.000000Z","by":"Ana",'
    '"approved_by":"Lee","reason":"on tape"'
)
SOURCE = '"dealer":"D7","fingerprint":"1:ab","file":"a.csv","file_sha256":"cd","line":6'
MIRROR = '"flow":"ante","source":"player:P1","target":"pot:T","amount":500'
TABLE = '"game":"dynamite","has_fee_box":false,"has_jackpot":true'

# The topic (less "/1"), the stored members, and each posting as "flow source target cents".
GOLDEN = [
    ("PileCounted", '"cell":"closer","denomination":2500,"pieces":20'),
    ("EntryBooked", f'{HEADING},{SOURCE},"rebooked":true'),
    ("EntryReversed", HEADING),
    (
        "ItemAccepted",
        '"id":"X","kind":"variance","last_day":"2026-03-01","amount":-50,"detail":"short"',
    ),
    (
        "PatternAccepted",
        (
            '"pattern":"structuring","subject":"P1","first":"2026-03-01","last":"2026-03-03",'
            '"entries":["cash-out/1"],"amounts":[990000]'
        ),
    ),
    ("EntryAmended", f'{HEADING},"purpose":"restatement"'),
    ("AntePlaced", MONEY, "ante player:P1 pot:T 500"),
    (
        "AntePlaced",
        f'{ROW},"dealer":"D8","ref":"R","note":"Zoë\\t\\"/\\u001b\\n","player":"anon:2","amount":5',
        "ante player:anon pot:T 5",
    ),
    ("FeeCollected", MONEY, "fee player:P1 fee-box:T 500"),
    ("JackpotBetPlaced", MONEY, "jackpot-bet player:P1 jackpot:T 500"),
    ("BetPlaced", MONEY, "bet player:P1 pot:T 500"),
    ("PlayerFolded", f'{ROW},"player":"P1"'),
    ("CardsDealt", f'{ROW},"player":"P1","cards":"Ah 2 X"'),
    ("BoardDealt", f'{ROW},"cards":"Ah 2c Td"'),
    ("CardBurnt", f'{ROW},"cards":"4"'),
    ("CardBurnt", ROW),
    ("FuryTurned", f'{ROW},"cards":"2"'),
    ("CardsDiscarded", f'{ROW},"player":"P1","cards":"K"'),
    ("CardsBought", f'{MONEY},"cards":"3"', "draw player:P1 jackpot:T 500"),
    ("DealerDrew", f'{ROW},"cards":"3"'),
    ("PayoutMade", f'{MONEY},"derived":true', "payout pot:T player:P1 500"),
    ("JackpotPaid", f'{MONEY},"derived":true', "jackpot-award jackpot:T player:P1 500"),
    ("JackpotPaid", f'{ROW},"player":"dealer","amount":7', "jackpot-to-house jackpot:T tray:T 7"),
    ("BlindPosted", MONEY, "blind player:P1 pot:T 500"),
    ("PotRaked", f'{ROW},"amount":9', "rake pot:T fee-box:T 9"),
    ("JackpotDropped", f'{ROW},"amount":9', "jackpot-drop pot:T jackpot:T 9"),
    ("HandEnded", ROW),
    ("HandVoided", ROW),
    ("ChipsBought", MONEY, "buy-in patrons drop-box:T 500", "buy-in tray:T player:P1 500"),
    ("ChipsCashed", MONEY, "cash-out player:P1 patrons 500"),
    ("TipGiven", MONEY, "tip player:P1 tips 500"),
    ("TrayFilled", f'{ROW},"amount":9', "fill cage tray:T 9"),
    ("TrayCredited", f'{ROW},"amount":9', "credit tray:T cage 9"),
    ("HandRuled", '"why":"So.","verdicts":[["P1","A 2","3","wins",9],["P2",null,null,"x",null]]'),
    ("PotCleared", '"amount":-9', "pot-cleared pot:T tray:T -9"),
    ("JackpotClaimed", '"winner":"P1","derived":false'),
    ("JackpotShared", '"derived":false'),
    ("JackpotShared/2", '"winner":"P2","derived":false,"undue":["P1"]'),
    ("JackpotCovered", '"player":"P1","amount":9', "jackpot-cover tray:T jackpot:T 9"),
    ("JackpotCovered", '"player":"dealer","amount":9', "jackpot-to-house jackpot:T tray:T -9"),
    ("JackpotCarriedOver", '"balance":9'),
    (
        "JackpotRestated",
        '"player":"P1","amount":-3,"covered":2,"balance":9',
        *("jackpot-award jackpot:T player:P1 -3", "jackpot-cover tray:T jackpot:T 2"),
    ),
    ("JackpotRestated", '"player":"P1","amount":0,"covered":0,"balance":9'),
    ("StakeReturned", MIRROR, "ante player:P1 pot:T -500"),
    ("PostingReversed", MIRROR, "ante player:P1 pot:T -500"),
    ("HandReversed", '"players":["P1","P2"]'),
    ("FindingRaised", '"id":"F","kind":"k","player":"P1","expected":1,"actual":2,"detail":"d"'),
    ("FindingRaised", '"id":"F","kind":"k","expected":"1","actual":"2","detail":"d"'),
    ("FindingResolved", '"id":"F"'),
    ("FindingWithdrawn", '"id":"F"'),
    ("TableCounted", '"opener":1,"closer":2,"drop":3,"fees":4,"jackpot":0'),
    (
        "TableCounted/2",
        (
            '"opener":1,"closer":2,"drop":3,"fees":4,"jackpot":0,'
            '"fills":4,"credits":5,"win":-6,"coupons":7,"reserve":8'
        ),
    ),
    ("ChipsMoved", '"source":"tips","target":"cage","amount":9', "adjustment tips cage 9"),
    ("ChipsMoved", '"source":"cage","target":"jackpot:U","amount":9', "seed cage jackpot:U 9"),
    ("CountChecked", '"table":"U","check":"tray","expected":1,"counted":2'),
    ("OverShortPosted", '"account":"tray:U","amount":-9', "over-short over-short:U tray:U -9"),
    ("BoxEmptied", '"account":"fee-box:U","amount":9', "box-emptied fee-box:U cage 9"),
    (
        "LegAbsorbed",
        '"account":"tray:U","amount":9,"counted_on":"2026-03-01"',
        "absorbed tray:U over-short:U 9",
    ),
    ("DayTotalled", '"revenue":-9,"digest":"ab"'),
    ("StatusAnswered", ""),
    ("StatusAnswered", '"carried":[["2026-03-01","2026-03-02"]]'),
    ("ClosedAutomatically", ""),
    ("ClosedAutomatically", '"instructed_by":"Lee"'),
    ("DayClosed", '"variance_threshold":0,"open_findings":1,"accepted_variances":true'),
    ("CasinoConfigured", '"settings":{"name":"N","date_order":null}'),
    (
        "TableOpened",
        f'{TABLE},"opening_tray":8,"opening_jackpot":9,"rules":{{"ante":500}}',
        *("opening opening tray:T 8", "opening opening jackpot:T 9"),
    ),
    ("RulesChanged", '"rules":{"ante":500,"max_ante":null}'),
    ("ClockAccepted", '"previous":"2062-03-02T14:05:00.000000Z"'),
    ("TableRetired", ""),
    ("SettingDated", '"path":["credit","P1"],"day":"2026-03-01"'),
    ("ControlLoosened", '"change":"credit.P1 from 5.00 to 6.00"'),
    ("FileLeftOut", '"begins_by":"2026-03-01"'),
    ("FileTakenIn", '"left_out_at":7'),
    ("LoginNoted", '"login":"kim","first":7'),
    ("DayReopened", ""),
    ("BookingUnposted", '"position":7'),
    ("BookingReposted", '"position":7,"was_posted_on":"2026-03-02"'),
    ("HandRecounted", '"players":["P1"],"change":-1'),
    (
        "HandMadeGood",
        '"source":"tray:U","target":"player:P1","amount":9,"finding":"F"',
        "made-good tray:U player:P1 9",
    ),
    ("SlipVoided", f'{ROW},"amount":9'),
    (
        "CageOpened",
        '"cash":8,"chips":9',
        "cage-opening opening cash:cage 8",
        "cage-opening opening chips:cage 9",
    ),
    ("CageCounted", '"cash":1,"chips":2,"checks":3,"markers":4'),
    (
        "OpeningChipsAbsorbed",
        '"account":"chips:cage","amount":9,"counted_on":"2026-03-01"',
        "opening-absorbed chips:cage opening 9",
    ),
    (
        "OpeningAbsorbed",
        '"account":"cash:cage","amount":9,"counted_on":"2026-03-01"',
        "absorbed cash:cage opening 9",
    ),
    (
        "ChipsBoughtAtCage",
        f'{MONEY},"tender":"check"',
        "cage-buy-in patrons checks:cage 500",
        "cage-buy-in chips:cage player:P1 500",
    ),
    (
        "ChipsCashedByBank",
        f'{MONEY},"tender":"wire"',
        "bank-cash-out player:P1 chips:cage 500",
        "bank-cash-out bank patrons 500",
    ),
    ("MarkerIssued", MONEY, "marker patrons markers:cage 500", "marker tray:T player:P1 500"),
    (
        "MarkerIssuedAtCage",
        MONEY,
        "marker patrons markers:cage 500",
        "marker chips:cage player:P1 500",
    ),
    (
        "MarkerPaid",
        f'{MONEY},"tender":"wire"',
        "marker-payment markers:cage player:P1 500",
        "marker-payment player:P1 bank 500",
    ),
    (
        "MarkerPaid",
        f'{MONEY},"tender":"chips"',
        "marker-payment markers:cage patrons 500",
        "marker-payment player:P1 chips:cage 500",
    ),
    (
        "MarkerWrittenOff",
        '"marker":"marker/1","player":"P1","amount":9',
        "write-off markers:cage player:P1 9",
        "write-off player:P1 bad-debt 9",
    ),
    ("DepositMade", f'{ROW},"amount":9,"tender":"cash"', "bank-deposit cash:cage bank 9"),
    ("CashWithdrawn", f'{ROW},"amount":9', "bank-withdrawal bank cash:cage 9"),
    (
        "TipsPaid",
        f'{ROW},"amount":9',
        "tips-paid tips chips:cage 9",
        "tips-paid cash:cage patrons 9",
    ),
    (
        "OpeningCorrected",
        '"tray":9,"jackpot":-1',
        "opening opening tray:T 9",
        "opening opening jackpot:T -1",
    ),
    (
        "NamedCageOpened",
        '"cash":1,"chips":2,"cage":"v","outstanding":3',
        "cage-opening opening cash:v 1",
        "cage-opening opening chips:v 2",
        "cage-opening opening other-chips 3",
    ),
    (
        "ChipsBoughtAtNamedCage",
        f'{MONEY},"tender":"check","cage":"v"',
        "cage-buy-in patrons checks:v 500",
        "cage-buy-in chips:v player:P1 500",
    ),
    (
        "ChipsCashedAtNamedCage",
        f'{MONEY},"cage":"v","tender":"cash"',
        "cage-cash-out player:P1 chips:v 500",
        "cage-cash-out cash:v patrons 500",
    ),
    (
        "JackpotPaidAtCage",
        f'{MONEY},"cage":"v","tender":"check"',
        "jackpot-award jackpot:T player:P1 500",
        "jackpot-cashed player:P1 chips:v 500",
        "jackpot-cashed bank patrons 500",
    ),
    ("TrayFilledByNamedCage", f'{ROW},"amount":9,"cage":"v"', "fill chips:v tray:T 9"),
    ("TrayCreditedToNamedCage", f'{ROW},"amount":9,"cage":"v"', "credit tray:T chips:v 9"),
    (
        "MarkerIssuedAtNamedCage",
        f'{MONEY},"cage":"v","tender":"cash"',
        "marker cash:v player:P1 500",
        "marker player:P1 markers:cage 500",
    ),
    (
        "NamedMarkerPaid",
        f'{MONEY},"tender":"cash","cage":"v","pays":"M1"',
        "marker-payment markers:cage player:P1 500",
        "marker-payment player:P1 cash:v 500",
    ),
    (
        "DepositMadeByNamedCage",
        f'{ROW},"amount":9,"tender":"check","cage":"v"',
        "bank-deposit checks:v bank 9",
    ),
    ("CashWithdrawnByNamedCage", f'{ROW},"amount":9,"cage":"v"', "bank-withdrawal bank cash:v 9"),
    (
        "TipsPaidByNamedCage",
        f'{ROW},"amount":9,"cage":"v"',
        "tips-paid tips chips:v 9",
        "tips-paid cash:v patrons 9",
    ),
    (
        "CheckWrittenOff",
        '"marker":"returned-check/1","player":"P1","amount":9',
        "write-off returned-checks player:P1 9",
        "write-off player:P1 bad-debt 9",
    ),
    ("PaymentApplied", '"amount":9', "check-repaid returned-checks markers:cage 9"),
    ("ShortfallCovered", '"account":"tips","amount":9', "tip player:anon tips 9"),
    (
        "SentToCage",
        f'{ROW},"amount":9,"cage":"v","to":"cage","tender":"check"',
        "transfer checks:v checks:cage 9",
    ),
    (
        "FrontMoneyDeposited",
        f'{ROW},"amount":9,"cage":"v","player":"P1","tender":"chips"',
        "front-money front-money:P1 patrons 9",
        "front-money player:P1 chips:v 9",
    ),
    (
        "FrontMoneyWithdrawn",
        f'{ROW},"amount":9,"cage":"v","player":"P1","tender":"check"',
        "front-money-out bank player:P1 9",
        "front-money-out player:P1 front-money:P1 9",
    ),
    (
        "CheckCashed",
        f'{ROW},"amount":9,"cage":"v","player":"P1"',
        "check-cashed cash:v player:P1 9",
        "check-cashed player:P1 checks:v 9",
    ),
    (
        "CheckReturned",
        f'{ROW},"amount":9,"player":"P1"',
        "returned-check bank player:P1 9",
        "returned-check player:P1 returned-checks 9",
    ),
    (
        "PromotionPaid",
        f'{ROW},"amount":9,"account":"A","tender":"chips"',
        "promotion tray:T player:anon 9",
        "promotion patrons promotions:A 9",
    ),
    (
        "ExpensePaid",
        f'{ROW},"amount":9,"cage":"v","account":"A","tender":"cash"',
        "paid-out cash:v paid-out:A 9",
    ),
    (
        "TournamentEntered",
        f'{ROW},"amount":9,"cage":"v","player":"P1","tournament":"S","tender":"cash"',
        "tournament-entry prize-pool:S player:P1 9",
        "tournament-entry player:P1 cash:v 9",
    ),
    (
        "TournamentFeePaid",
        f'{ROW},"amount":9,"cage":"v","player":"P1","tournament":"S","tender":"check"',
        "tournament-fee tournament-fees:S player:P1 9",
        "tournament-fee player:P1 checks:v 9",
    ),
    (
        "PrizePaid",
        f'{ROW},"amount":9,"cage":"v","player":"P1","tournament":"S","tender":"chips"',
        "tournament-prize chips:v player:P1 9",
        "tournament-prize patrons prize-pool:S 9",
    ),
    (
        "MarkerBroughtForward",
        f'{ROW},"amount":9,"player":"P1"',
        "opening-marker opening player:P1 9",
        "opening-marker player:P1 markers:cage 9",
    ),
    (
        "FrontMoneyBroughtForward",
        f'{ROW},"amount":9,"player":"P1"',
        "opening-front-money front-money:P1 player:P1 9",
        "opening-front-money player:P1 opening 9",
    ),
    (
        "FundOpened",
        '"fund":"F","opening":9,"opening_reserve":2',
        "opening opening jackpot:F 9",
        "opening opening reserve:F 2",
    ),
    ("ReserveRulesSet", '"fund":"F","percent":2000,"reseed":5'),
    ("FundJoined", '"fund":"F","opening":9', "opening jackpot:T jackpot:F 9"),
    ("BalanceBrought", '"fund":"F","amount":9', "brought jackpot:T jackpot:F 9"),
    (
        "FundFed",
        '"fund":"F","contributions":[["a",5,1],["b",4,0]]',
        "fund-fed jackpot:T jackpot:F 9",
        "reserved jackpot:F reserve:F 1",
    ),
    (
        "FundClaimed",
        '"fund":"F","at":"a","paid":7,"house_won":2,"reseeded":3,"meter":9,"reserve":4',
        "fund-award jackpot:F jackpot:T 7",
        "fund-to-house jackpot:F jackpot:T 2",
        "reseed reserve:F jackpot:F 3",
    ),
    (
        "FundTakingsPosted",
        '"fund":"F","amount":9,"reserved":2',
        "counted-jackpot player:anon jackpot:F 9",
        "counted-reserve jackpot:F reserve:F 2",
    ),
    ("SeedMoved", '"source":"reserve:F","target":"cage","amount":9', "seed reserve:F cage 9"),
    ("TableLeftShut", '"opened":0'),
    ("SheetSigned", '"signed_by":"A","counted_by":"B","verified_by":"C"'),
    (
        "TakingsPosted",
        '"drop":1,"win":-2,"fees":3,"jackpot":4',
        "counted-drop patrons drop-box:T 1",
        "counted-drop tray:T player:anon 1",
        "counted-win player:anon tray:T -2",
        "counted-fees player:anon fee-box:T 3",
        "counted-jackpot player:anon jackpot:T 4",
    ),
    ("ShiftChecked", '"table":"U","check":"tray","expected":1,"counted":2,"shift":"s","ends":"e"'),
    (
        "LegAbsorbedInShift",
        '"account":"tray:U","amount":9,"counted_on":"d","ends":"e"',
        "absorbed tray:U over-short:U 9",
    ),
    (
        "UnloggedTableOpened",
        f'{TABLE},"opening_tray":8,"opening_jackpot":0,"rules":{{}},"is_banked":true',
        "opening opening tray:T 8",
    ),
    ("LoggingChanged", '"is_logged":false,"until":"2026-03-01"'),
    ("ShiftsChanged", '"shifts":{"day":"06:00"}'),
    ("StaffAppointed", '"staff":{"Ana":{"key":"ana+00000000+AQ","approves":false}}'),
    (
        "RequestMade",
        '"action":"retire","arguments":{"name":"T"},"reason":"r","summary":"s","figures":"ab"',
    ),
    ("PlayersMerged", '"player":"417","into":"00417"'),
    ("ItemFiled", '"player":"P1","about":"in","amount":9,"ref":"R"'),
    ("BankLineRead", '"date":"2026-03-02","amount":-9,"description":"CHECK","ref":"7"'),
    (
        "BankStatementRead",
        '"first":"2026-03-01","last":"2026-03-31","opening":9,"closing":-1,"states_period":true',
    ),
    ("RequestApproved", '"first":7'),
    ("RequestDeclined", '"reason":"r"'),
    ("StepSigned", '"signature":"AQ=="'),
]


def topic(name):
    return name if "/" in name else f"{name}/1"


@pytest.mark.parametrize("golden", GOLDEN, ids=lambda golden: golden[0])
def test_stored_bytes_and_postings(golden):
    name, members, *postings = golden
    stored = f"{{{members}}}".encode()
    event = DECODERS[topic(name)](stored)
    assert (type(event), encode(event)) == (ev.EVENT_TYPES[topic(name)], stored)
    assert [" ".join(map(str, astuple(move))) for move in transfers_of([event], "T")] == postings


def test_every_type_is_pinned():
    assert {topic(golden[0]) for golden in GOLDEN} == set(ev.EVENT_TYPES)


def test_the_catalogue_gives_every_type_its_fields_in_order():
    shared = dict(re.findall(r"written `(\w+)` below:\s`(.+)`", PAGE))
    listed = {
        topic(name): [field for word in words.split() for field in shared.get(word, word).split()]
        for name, words in re.findall(
            r"^\| `((?:[A-Z][a-z]+){2,}(?:/\d+)?)` \| `?([^`|]*)", PAGE, re.MULTILINE
        )
    }
    assert listed == {
        name: [field.name + ("" if field.required else "?") for field in fields(kind)]
        for name, kind in ev.EVENT_TYPES.items()
    }


def test_the_catalogue_marks_the_types_that_take_an_approval():
    marked = re.findall(r"(?m)^\| `([\w/]+)` \|.*† \|$", PAGE)
    due = {name for name, kind in ev.EVENT_TYPES.items() if kind.needs_approval}
    assert set(map(topic, marked)) == due


def test_the_page_shows_a_real_leaf_and_its_hash():
    shown, digest = re.search(r"(16⇥.+)\n```\n\n.*`(\w{64})`", PAGE).groups()
    real = leaf(16, "hand/cd1/2026-03-01/1", 2, "AntePlaced/1", f"{{{MONEY}}}".encode())
    assert (shown.replace("⇥", "\t").encode(), digest) == (real, leaf_hash(real).hex())


@ON_BOTH
def test_a_verifier_written_from_the_page_agrees(everything, target, keys, tmp_path):
    everything.checkpoint(keys[0], tmp_path / "signed")
    everything.archive(tmp_path / "log.gz")
    leaves = leaves_in(target)
    signed = (tmp_path / "signed").read_text(encoding="utf-8"), keys[1].read_text()
    assert outsider.read_archive((tmp_path / "log.gz").read_bytes()) == leaves
    assert outsider.extends(leaves, *signed)
    assert not outsider.extends([*leaves[:-1], leaves[-1] + b" "], *signed)
    posted = run_sql(target, "SELECT account, SUM(cents) FROM postings GROUP BY account")
    theirs = outsider.balances(leaves)
    assert {each: n for each, n in theirs.items() if n} == {each: n for each, n in posted if n}


def test_that_verifier_imports_nothing_of_ours():
    tree = ast.parse(Path(outsider.__file__).read_text(encoding="utf-8"))
    imports = (each for each in ast.walk(tree) if isinstance(each, ast.Import | ast.ImportFrom))
    modules = {
        (getattr(each, "module", None) or each.names[0].name).split(".")[0] for each in imports
    }
    assert modules == {"base64", "collections", "cryptography", "gzip", "hashlib", "json"}

"""The casino that each release freezes: its input files, what is done with them, what is asked."""

import gzip
import json

from domain.accounting.general_ledger import general_ledger_accounts
from tests.support import EXAMPLE, hand, slip

HOUSE = """\
[casino]
name = "Café \\"Ñandú\\" 赌场"
timezone = "America/Los_Angeles"
day_starts = "06:00"
date_order = "mdy"

[controls]
variance_threshold = 0.25
currency_report = 900
cash_log = 150
jackpot_record = 20
w2g_minimum = 50
w2g_minimum_before_2026 = 40
w2g_multiple = 30
hold_alert_points = 4
base_hold = { CD1 = 1, DY1 = 12 }

[columns]
"Card Holder" = "player"

[actions]
"CHIP PURCHASE" = "buy-in"

[accounts]
ACCOUNTS

[tables.CD1]
game = "china-dragon"
ante = 5
opening_tray = 2000
fee = 0.50
chip = 0.50

[tables.DY1]
game = "dynamite"
ante = 5
max_ante = 100
opening_tray = 5000
opening_jackpot = 250
jackpot_bet = 1
card_price = 1
dealer_keeps = 5
ties = "push"
dealer_jackpot = "house"
paytable = { dynamite = 5, four_high = 3, five_high = 2, six_high = 1, other = 0 }

[tables."Salón 2/b"]
game = "china-dragon"
ante = 10
"""
WHOLE_FLOOR = """
[tables.BJ1]
game = "blackjack"
log = "none"
banked = true
fee_box = true
jackpot = true
opening_tray = 10000

[tables.PK1]
game = "poker"
rake_percent = 5
rake_cap = 3
jackpot_drop = 0.50
opening_jackpot = 100

[cage]
opening_cash = 20000
opening_chips = 50000
opens_on = 2026-03-06

[credit]
P1 = 400

[tax]
brackets = [[0, 3.5], [500, 4.5]]

[marks]
Status = { void = "skip" }
"""
STAFF = '[staff.Ana]\nkey = "ana.pub"\n[staff.Lee]\nkey = "lee.pub"\napproves = true\n'
POKER = """
    blind P1 1; blind P2 2; bet P1 9; bet P2 8; payout P1 18.50; jackpot-payout P2 20; end
"""
FLOOR_SLIPS = """\
time,table,hand,action,player,amount,ref,tender,signed_by
2026-03-06 09:00,BJ1,,fill,,2000,F900,,Kim
2026-03-06 09:05,BJ1,,void-slip,,,F901,,Kim
2026-03-06 10:00,BJ1,,marker,P1,300,M1,,
2026-03-06 10:10,,,marker,P1,200,M2,,
2026-03-06 11:00,,,buy-in,P2,600,,check,
2026-03-06 11:10,,,buy-in,P5,950,,cash,
2026-03-06 12:00,,,cash-out,P2,100,,wire,
2026-03-06 13:00,,,marker-payment,P1,350,,chips,
2026-03-06 14:00,,,bank-deposit,,600,,check,
2026-03-06 15:00,,,bank-withdrawal,,1000,,,
2026-03-06 16:00,,,tips-paid,,4,,,
2026-03-06 19:00,BJ1,,jackpot-payout,P2,25,J1,,
"""
FLOOR_COUNTS = """\
day,table,shift,opener,closer,drop,fees,jackpot,counted_by,verified_by,opened
2026-03-06,BJ1,early,10000,11000,1500,20,40,Kim,Max,
2026-03-06,BJ1,late,10990,10500,900,15,30,Kim,Max,
2026-03-06,CD1,,,,,,,,,no
"""
OVERPAID_JACKPOT = """
    jackpot-bet anon:1 1; ante anon:1 5; deal anon:1 [A 2 3]; deal dealer [2 4 5]
    bet anon:1 10; payout anon:1 70; jackpot-payout anon:1 10; end
"""
FOLDED = "ante Zoë 5; fee Zoë 0.50; ante 李雷 5; fee 李雷 0.50; fold 李雷; end"
AWKWARD = 'tab\there, "quoted", back\\slash,\nnew line, \x1b[31m \u2028 😀 </script> =1+1'
SIGNED = "--reason 'vu à l’écran' --approved-by Léa"

# Every command line runs in a folder that holds the input files.
STORY = f"""
    setup house.toml
    import play.csv counts.csv --dry-run
    import play.csv counts.csv
    resolve --day 2026-03-01 {SIGNED}
    reverse DY1 1 --day 2026-03-01 {SIGNED}
    reverse DY1 3 --day 2026-03-01 {SIGNED}
    import play.csv --rebook {SIGNED}
    import second.jsonl foreign.csv
    adjust cage jackpot:DY1 50 --ref S1 --day 2026-03-02 {SIGNED}
    close-day 2026-03-01 --accept-variances {SIGNED}
    import late.jsonl
    reverse --entry buy-in/B2 {SIGNED}
    close-day 2026-03-02 --accept-variances {SIGNED}
    import late-count.csv
    setup later.toml --from 2026-03-03 {SIGNED}
    retire 'Salón 2/b' {SIGNED}
    import simulated.csv simulated-counts.csv
    close-day 2026-03-03 {SIGNED}
    close-day 2026-03-04 --accept-variances {SIGNED}
    import last.jsonl
    resolve --table CD1 --kind hand-gap {SIGNED}
    reverse DY1 3 --day 2026-03-04 {SIGNED}
    close-day 2026-03-05 --accept-variances {SIGNED}
    setup floor.toml --from 2026-03-06 {SIGNED}
    setup unlogged.toml --from 2026-03-07 --until 2026-03-07 {SIGNED}
    import floor-slips.csv floor-counts.csv cage-counts.csv poker.jsonl
    close-day 2026-03-06 --accept-variances {SIGNED}
    import floor-late.jsonl
    reopen-day 2026-03-06 {SIGNED}
    close-day 2026-03-06 --accept-variances {SIGNED}
    import before-the-cage.jsonl
    adjust player:P1 tray:DY1 10 --ref G1 --day 2026-03-08 --finding F22MUACCU7PSYU {SIGNED}
    write-off M2 --day 2026-03-08 {SIGNED}
    merge-players P5 P2 {SIGNED}
    import last-count.csv
    accept VARIANCE {SIGNED}
    mark-filed ITEM --ref CTR-1 {SIGNED}
    keygen ana
    keygen lee
    setup staffed.toml {SIGNED}
    reverse --entry fill/F902 --reason twice --sign-with ana.key
    approve R1 --sign-with lee.key
    reverse --entry fill/F900 --reason twice --sign-with ana.key
    decline R2 --sign-with lee.key
    close-day 2026-03-08 --through --accept-variances --reason seen --sign-with ana.key
    approve R3 --sign-with lee.key
"""
# These are asked only for the fields of their answers, on a ledger that is then thrown away.
EPILOGUE = """
    simulate --hands 2 --output more.csv --counts more-counts.csv
    keygen spare
    checkpoint --key spare.key --output spare.checkpoint
    archive spare.gz
    restore spare.gz --db restored.db
    rebuild
    nightly --inbox inbox --reports reports --settle 0 --key spare.key
    import collusion.jsonl.gz
    report dealers --pairs
"""
REPORTS = """
    balances players
    balances tables
    balances jackpots
    findings --all
    days
    entries
    report master
    report revenue
    report revenue --per game
    report jackpots
    report statement --player p1
    report statement --table DY1
    report statement --jackpot DY1
    report trial-balance
    report exceptions
    report cash
    report w2g
    report jackpot-payouts
    report dealers
    report dealers --pairs
    report master --per shift --restated
    report revenue --per shift
    report cage
    report markers
"""
QUESTIONS = """
    findings
    findings --table DY1 --hand 3 --kind wrong-payout --player anon:1 --status withdrawn
    days --open
    entries --table DY1 --kind hand
    report statement --player Zoë
    reconcile --day 2026-03-01
    reconcile --day 2026-03-02
    reconcile --day 2026-03-03
    reconcile --day 2026-03-04
    reconcile --day 2026-03-05
    reconcile --day 2026-04-01
    reconcile --day 2026-03-01 --as-of {imported}
    reconcile --day 2026-03-02 --as-of {late}
    hand CD1 1 --day 2026-03-01
    hand DY1 1 --day 2026-03-01
    hand DY1 4 --day 2026-03-01
    hand DY1 4 --day 2026-03-01 --as-of {imported}
    hand DY1 99 --day 2026-03-01
    events
    events --table DY1 --hand 4 --day 2026-03-01 --as-of {late}
    events --player 李雷 --type AntePlaced
    changes --since {imported}
    changes --since {imported} --until {late} --day 2026-03-01
    balances players --as-of {late_time}
    balances tables --as-of {inside_a_booking}
    odds CD1
    reconcile --day 2026-03-06
    report tax --month 2026-03
    status --day 2026-03-06
    requests
    show fill/f902
    trace Revenue:Win:Casino:BJ1
    sample --size 5 --seed 1
    verify
    verify --rerule
    verify --checkpoint checkpoint --key audit.pub
    verify --checkpoint early.checkpoint --key audit.pub
    check-receipt receipt.json --key audit.pub
"""
SCOPES = ["", "--day 2026-03-02", "--as-of {late}"]
EXPORTS = ["export --format csv", "export --format csv --to 2026-03-02 --as-of {late}"]


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def questions(**moments):
    scoped = [f"{report} {scope}".strip() for report in lines(REPORTS) for scope in SCOPES]
    asked = [f"{question} --format json" for question in scoped + lines(QUESTIONS)]
    return [question.format(**moments) for question in asked + EXPORTS]


def write_inputs(folder):
    accounts = "\n".join(f'"{ours}" = "{ours}:Casino"' for ours in general_ledger_accounts())
    house = HOUSE.replace("ACCOUNTS", accounts)
    tip = slip("2026-03-02 19:35", "tip", "1", "DY1", "Zoë")
    later = house.replace("max_ante = 100", "max_ante = 200").replace("0.25", "1")
    floor = later.replace("[casino]", '[casino]\nshifts = { early = "06:00", late = "18:00" }')
    floor += WHOLE_FLOOR
    *played, end = hand("PK1", 1, "2026-03-06 20:00", POKER)
    unseated = [("deal", "", "Ah Kd 2c"), ("rake", "1", ""), ("jackpot-drop", "0.50", "")]
    played += [
        end | {"action": action, "amount": amount, "cards": cards}
        for action, amount, cards in unseated
    ]
    texts = {
        "last-count.csv": "day,table,drop\n2026-04-01,DY1,5\n",
        "floor.toml": floor,
        "unlogged.toml": floor.replace("[tables.CD1]", '[tables.CD1]\nlog = "none"'),
        "staffed.toml": floor + STAFF,
        "floor-slips.csv": FLOOR_SLIPS,
        "floor-counts.csv": FLOOR_COUNTS,
        "cage-counts.csv": "day,cash,chips,checks,markers\n2026-03-06,24340,46700,0,150\n",
        "poker.jsonl": json_lines(*played, end),
        "floor-late.jsonl": json_lines(
            slip("2026-03-06 19:30", "fill", "100", "BJ1", ref="F902"),
            *hand("CD1", 1, "2026-03-06 20:00", FOLDED),
        ),
        "before-the-cage.jsonl": json_lines(
            slip("2026-03-05 20:00", "fill", "50", "CD1", ref="F899")
        ),
        "house.toml": house,
        "later.toml": later,
        "play.csv": (EXAMPLE / "play.csv").read_text(),
        "counts.csv": (EXAMPLE / "counts.csv").read_text(),
        "late-count.csv": "day,table,opener,closer,drop,fees\n2026-03-02,CD1,1500,495,1000,1\n",
        "second.jsonl": json_lines(
            *hand("DY1", 3, "2026-03-02 19:10", OVERPAID_JACKPOT),
            slip("2026-03-02 19:30", "tip", "2", "DY1", "P2", "T/1~%") | {"note": AWKWARD},
            tip,
            tip,  # with no ref, only their number tells the two apart
            slip("2026-03-02 19:40", "credit", "100", "DY1", ref="K1"),
            *hand("CD1", "№ 1", "2026-03-02 20:00", FOLDED),
        ),
        "late.jsonl": json_lines(
            slip("2026-03-01 23:00", "buy-in", "40", "CD1", "O'Neil", "B9"),
            *hand("CD1", 9, "2026-03-01 23:10", FOLDED),
        ),
        "last.jsonl": json_lines(
            slip("2026-04-01 20:00", "fill", "250", "CD1"),
            slip("2026-04-01 20:05", "cash-out", "950.50", player="Zoë"),
            *hand("CD1", 1, "2026-04-01 20:10", FOLDED.replace("0.50", "1")),
        ),
    }
    for name, text in texts.items():
        (folder / name).write_bytes(text.encode())
    (folder / "collusion.jsonl.gz").write_bytes(gzip.compress(json_lines(*collusion()).encode()))
    foreign = (
        "Time;Table;Hand;Action;Card Holder;Amount\r\n"
        "03/02/2026 7:50 PM;cd1;;CHIP PURCHASE;Zoë;1.000,00\r\n"
    )
    (folder / "foreign.csv").write_bytes(foreign.encode("cp1252"))


def collusion():
    """One dealer overpays one player again and again, and nobody else errs."""
    for number in range(1, 61):
        dealer, player = f"D{number % 2}", f"P{number % 3}"
        paid = 20 if (dealer, player) == ("D0", "P0") else 10
        script = f"ante {player} 5; fee {player} 0.50; ante P7 5; fee P7 0.50; fold P7"
        began = f"2026-04-03 20:{number - 1:02}"
        for row in hand("CD1", number, began, f"{script}; payout {player} {paid}; end"):
            yield row | {"dealer": dealer}


def json_lines(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)

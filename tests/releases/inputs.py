"""The input files of the casino that each release freezes. story.py says what is done with them."""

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
# From March 10 the room has three cages, a shared fund and a ranked poker table.
MORE_SETTINGS = {
    "[casino]": """
dates = "gaming"
hidden_rows = "skip"
struck_out_rows = "skip"
unended_last_row = "wait"
denominations = "pieces"
refs_unique_by = "table"
""",
    "[controls]": """
check_log = 500
filing_days = 20
w2g_minimum_from = { 2027 = 60 }
withholding_minimum = 400
withholding_percent = 25
""",
    "[tax]": 'basis = "year"\nmarkers = "collected"',
    "[tables.DY1]": 'fund = "Big"',
}
MORE_SECTIONS = """
[cages.window2]
opening_cash = 5000
opening_chips = 8000
opens_on = 2026-03-10

[cages.vault]
opening_cash = 30000
opens_on = 2026-03-10

[funds.Big]
opening = 1000
opening_reserve = 200
reserve_percent = 20
reseed = 150

[tables.DY2]
game = "dynamite"
ante = 5
opening_tray = 2000
fund = "Big"

[tables.DY3]
game = "dynamite"
log = "none"
ante = 5
opening_tray = 2000
fund = "Big"

[tables.PK2]
game = "poker"
rake_percent = 5
jackpot_drop = 0.50
opening_jackpot = 100
variant = "holdem"
chip = 0.50
table_share = false

[chips]
green = 25
black = 100

[tenders]
"BANK DRAFT" = "check"
"""
CAGE_SLIPS = """\
time,action,table,cage,to,player,amount,tender,ref,pays,account,tournament,dealer
2025-12-10 21:00,opening-marker,,,,Cy,700,,M4,,,,
2025-12-11 21:00,opening-front-money,,,,Fay,300,,FM0,,,,
2026-03-10 08:00,transfer,,vault,window2,,2000,cash,T1,,,,
2026-03-10 08:10,bank-withdrawal,,vault,,,3000,,W1,,,,
2026-03-10 09:00,fill,BJ1,window2,,,500,,F903,,,,
2026-03-10 09:30,credit,BJ1,window2,,,200,,K2,,,,
2026-03-10 10:00,buy-in,,window2,,Bo,600,BANK DRAFT,B20,,,,
2026-03-10 10:30,cash-out,,window2,,Bo,550,check,1041,,,,
2026-03-10 11:00,front-money,,window2,,Fay,400,wire,FM1,,,,
2026-03-10 11:30,front-money-out,,window2,,Fay,250,chips,FM2,,,,
2026-03-10 12:00,marker,,window2,,Cy,100,cash,M5,,,,
2026-03-10 12:30,marker-payment,,window2,,Cy,100,,R1,M5,,,
2026-03-10 13:00,check-cashed,,,,Dee,120,,CK1,,,,
2026-03-10 14:00,promotion,BJ1,,,Dee,25,,PR1,,Birthday,,
2026-03-10 14:30,paid-out,,,,,75,,O1,,Repairs,,
2026-03-10 15:00,tournament-entry,,window2,,Bo,100,,TE1,,,Spring,
2026-03-10 15:01,tournament-fee,,window2,,Bo,10,,TF1,,,Spring,
2026-03-10 18:30,tournament-prize,,window2,,Bo,130,,TP1,,,Spring,
2026-03-10 19:00,jackpot-payout,BJ1,window2,,P2,30,cash,J2,,,,
2026-03-10 19:30,tips-paid,,window2,,,40,,TK1,,,,D1
2026-03-10 20:00,bank-deposit,,window2,,,650,cash,D2,,,,
2026-03-10 21:00,cash-out,,,,P9,880,,C21,,,,
2026-03-11 10:00,returned-check,,,,Dee,120,,RC1,,,,
2026-03-11 11:00,marker-payment,,,,Dee,50,,R2,,,,
2026-03-11 21:00,cash-out,,window2,,P9,890,,C22,,,,
2026-03-12 21:00,cash-out,,,,P9,885,,C23,,,,
"""
SHEET = """\
day,table,opener,closer black,closer green,closer,drop 20,fills,credits,win,coupons
2026-03-10,BJ1,10500,100,21,10525,40,500,200,525,15
"""
FUND_COUNTS = """\
day,table,opener,closer,drop,jackpot,reserve
2026-03-10,DY3,2000,1900,300,,
2026-03-10,Big,,,,260,75
"""
THREE_CAGES = """\
day,cage,cash 100,cash coin,chips,checks,markers
2026-03-10,cage,240,0.75,46000,120,700
2026-03-10,vault,310,,0,0,
2026-03-10,window2,61,90,7470,600,
"""
STATEMENT = """\
Date,Description,Check Number,Amount,Balance
2026-03-06,WIRE OUT,,-100.00,9900.00
2026-03-07,BRANCH DEPOSIT,,600.00,10500.00
2026-03-10,CASH WITHDRAWAL,,-3000.00,7500.00
2026-03-11,ACCOUNT FEE,,-35.00,7465.00
2026-03-12,CHECK,1041,-550.00,6915.00
2026-03-25,BRANCH DEPOSIT,,650.00,7565.00
"""
WINS_THE_FUND = """
    jackpot-bet P7 1; ante P7 5; deal P7 [A 2 3]; deal dealer [2 4 5]; bet P7 10
    jackpot-payout P7 1000.80; end
"""
FEEDS_THE_FUND = "jackpot-bet P8 1; ante P8 5; fold P8; end"
BURNT = """
    ante P1 5; fee P1 0.50; ante P2 5; fee P2 0.50; burn [2]; fury [3]; bet P1 5; fold P2; end
"""
# The kings are paid though the aces won, and the jackpot goes to a player who folded.
RANKED_POKER = """
    blind P1 1; blind P2 2; deal P1 [Ah Ad]; deal P2 [Kh Kd]; bet P3 2; bet P1 9; bet P2 8
    fold P3; deal [2c 7d 9h Js 3s]; payout P2 22; jackpot-payout P3 20; end
"""


def write_inputs(folder):
    accounts = "\n".join(f'"{ours}" = "{ours}:Casino"' for ours in general_ledger_accounts())
    house = HOUSE.replace("ACCOUNTS", accounts)
    tip = slip("2026-03-02 19:35", "tip", "1", "DY1", "Zoë")
    later = house.replace("max_ante = 100", "max_ante = 200").replace("0.25", "1")
    floor = later.replace("[casino]", '[casino]\nshifts = { early = "06:00", late = "18:00" }')
    floor += WHOLE_FLOOR
    recounted = floor.replace("[cage]", "[cage]\nopening_chips_outstanding = 900")
    room = recounted + MORE_SECTIONS
    for heading, settings in MORE_SETTINGS.items():
        room = room.replace(heading, f"{heading}\n{settings.strip()}")
    *played, end = hand("PK1", 1, "2026-03-06 20:00", POKER)
    unseated = [("deal", "", "Ah Kd 2c"), ("rake", "1", ""), ("jackpot-drop", "0.50", "")]
    played += [
        end | {"action": action, "amount": amount, "cards": cards}
        for action, amount, cards in unseated
    ]
    texts = {
        "last-count.csv": "day,table,drop\n2026-04-01,DY1,5\n",
        "floor.toml": floor,
        "unlogged.toml": recounted.replace("[tables.CD1]", '[tables.CD1]\nlog = "none"'),
        "mistyped.toml": house.replace("opening_tray = 2000", "opening_tray = 200"),
        "inbox-refused/tips.jsonl": json_lines(slip("2026-03-01 19:00", "tip", "l", "CD1", "P1")),
        "inbox-mended/tips.jsonl": json_lines(slip("2026-03-01 19:00", "tip", "1", "CD1", "P1")),
        "room.toml": room,
        "staffed.toml": room + STAFF,
        "stricter.toml": room.replace("cash_log = 150", "cash_log = 100") + STAFF,
        "quiet-day.csv": "day,table,opened\n"
        + "".join(f"2026-03-09,{table},no\n" for table in ("BJ1", "CD1", "DY1", "PK1")),
        "cage-slips.csv": CAGE_SLIPS,
        "sheet.csv": SHEET,
        "fund-counts.csv": FUND_COUNTS,
        "three-cages.csv": THREE_CAGES,
        "statement.csv": STATEMENT,
        "cards.jsonl": json_lines(
            *hand("PK2", 1, "2026-03-10 20:00", RANKED_POKER),
            *hand("CD1", 1, "2026-03-10 20:00", BURNT),
        ),
        "fund.jsonl": json_lines(*hand("DY2", 1, "2026-03-10 20:00", WINS_THE_FUND)),
        "fund-earlier.jsonl": json_lines(*hand("DY1", 1, "2026-03-10 19:00", FEEDS_THE_FUND)),
        "room-late.jsonl": json_lines(
            *hand("DY1", 2, "2026-03-10 19:30", FEEDS_THE_FUND),
            slip("2026-03-10 22:00", "cash-out", "20", player="Bo", ref="C24")
            | {"cage": "window2"},
        ),
        "cage-late.csv": "day,cage,cash,chips\n2026-03-11,window2,5325,8380\n",
        "floor-slips.csv": FLOOR_SLIPS,
        "floor-counts.csv": FLOOR_COUNTS,
        "cage-counts.csv": "day,cash,chips,checks,markers\n2026-03-06,24340,46700,0,150\n",
        "poker.jsonl": json_lines(*played, end),
        "floor-late.jsonl": json_lines(
            slip("2026-03-06 19:30", "fill", "100", "BJ1", ref="F902"),
            *hand("CD1", 1, "2026-03-06 20:00", FOLDED),
        ),
        "before-the-cage.jsonl": json_lines(
            slip("2026-03-05 20:00", "fill", "50", "CD1", ref="F899"),
            slip("2026-03-05 20:10", "cash-out", "15", player="Bo", ref="C20"),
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
        (folder / name).parent.mkdir(exist_ok=True)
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

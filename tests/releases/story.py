"""The casino that each release freezes: what is done with its files, and what is asked of it."""

SIGNED = "--reason 'vu à l’écran' --approved-by Léa"
ASKED = "--reason seen --sign-with ana.key"

# Every command line runs in a folder that holds the input files. The last four requests are left
# waiting, for a later release to approve.
STORY = f"""
    setup mistyped.toml
    setup house.toml
    nightly --inbox inbox-refused --reports nights --settle 0
    nightly --inbox inbox-mended --reports nights --settle 0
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
    close-day 2026-03-08 --accept-variances {SIGNED}
    import quiet-day.csv
    nightly --inbox inbox-mended --reports nights --settle 0 --close --approved-by Léa
    setup room.toml --from 2026-03-10 {SIGNED}
    import cage-slips.csv sheet.csv three-cages.csv cards.jsonl fund.jsonl
    import fund-earlier.jsonl fund-counts.csv
    adjust cage jackpot:Big 300 --ref S2 --day 2026-03-11 {SIGNED}
    write-off RC1 --day 2026-03-12 {SIGNED}
    import-statement statement.csv
    close-day 2026-03-12 --accept-variances {SIGNED}
    import room-late.jsonl cage-late.csv
    keygen ana
    keygen lee
    setup staffed.toml {SIGNED}
    reverse --entry fill/F902 --reason twice --sign-with ana.key
    approve R1 --sign-with lee.key
    reverse --entry fill/F900 --reason twice --sign-with ana.key
    decline R2 --sign-with lee.key
    close-day 2026-03-13 --accept-variances {ASKED}
    adjust reserve:Big jackpot:Big 10 --ref S3 --day 2026-03-15 {ASKED}
    approve R3 R4 --sign-with lee.key
    close-day 2026-03-14 --accept-variances {ASKED}
    adjust cage tray:CD1 5 --ref U0 --day 2026-04-01 {ASKED}
    reverse CD1 1 --day 2026-04-01 {ASKED}
    setup stricter.toml --from 2026-04-05 {ASKED}
"""
# What the auditor takes away once the story is told.
PROOFS = """
    checkpoint --key audit.key --output checkpoint
    receipt DY1 4 --day 2026-03-01 --everyone --key audit.key --output receipt.json
    receipt PK2 1 --day 2026-03-10 --player P2 --key audit.key --output player-receipt.json
    receipt --entry fill/F902 --key audit.key --output reversed-receipt.json
    receipt --entry fill/F900 --checkpoint checkpoint --output unsigned-receipt.json
    archive archive.gz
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
    report front-money
    report tournaments
    report tips
    report chips
    report bank
    report instruments
    report cashiers
    report patterns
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
    check-receipt player-receipt.json --key audit.pub
    check-receipt reversed-receipt.json --key audit.pub
    check-receipt unsigned-receipt.json --key audit.pub
    reconcile --day 2026-03-09
    reconcile --day 2026-03-10
    reconcile --day 2026-03-11
    reconcile --day 2026-03-13
    status --to 2026-03-18
    investigate --day 2026-03-10
    hand PK2 1 --day 2026-03-10
    hand DY2 1 --day 2026-03-10
    show count/bj1/2026-03-10
    changes --since {room_closed}
    report cage --day 2026-03-10 --cage window2 --sheet
    report cage --day 2026-03-10 --per shift
    report markers --month 2026-03 --settled
    report bank --month 2026-03 --bridge
    report statement --jackpot Big
    report statement --reserve Big
    report tax --month 2026-04
"""
SCOPES = ["", "--day 2026-03-02", "--as-of {late}"]
EXPORTS = ["export --format csv", "export --format csv --to 2026-03-02 --as-of {late}"]


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def questions(**moments):
    scoped = [f"{report} {scope}".strip() for report in lines(REPORTS) for scope in SCOPES]
    asked = [f"{question} --format json" for question in scoped + lines(QUESTIONS)]
    return [question.format(**moments) for question in asked + EXPORTS]

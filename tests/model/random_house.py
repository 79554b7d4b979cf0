"""Random house files. Each optional setting is sometimes given and sometimes left to default."""

from tests.model.house import CHINA_DRAGON, DYNAMITE

TIMEZONES = ("America/Los_Angeles", "Asia/Macau", "Europe/London", "UTC")
PREFIXES = {CHINA_DRAGON: "CD", DYNAMITE: "DY"}
# Values are TOML source, so that amounts come as integers, floats and strings.
ANTES = ("2.5", "3", "5", '"7.50"', "10", "12", "25")
OPTIONS = {
    CHINA_DRAGON: {"fee": ("0.25", '"0.75"', "2"), "chip": ("0.25", "1", '"2.50"', "5")},
    DYNAMITE: {
        "max_ante": ("25", "50", '"100.00"'),
        "opening_jackpot": ("40", "250", '"1234.50"'),
        "jackpot_bet": ("0.5", "2", '"5.00"'),
        "card_price": ("0.5", '"1.50"', "3"),
        "dealer_keeps": ("4", "6", "7"),
        "ties": ('"push"', '"lose"', '"lose"'),
        "dealer_jackpot": ('"house"', '"carry-over"', '"carry-over"'),
        "paytable": (
            "{ dynamite = 10, four_high = 4, five_high = 3, six_high = 2, other = 1 }",
            "{ dynamite = 4, four_high = 2, five_high = 1, six_high = 0, other = 0 }",
        ),
    },
}


def random_house_toml(rng, hands):
    lines = ["[casino]", 'name = "Model Card Room"', f'timezone = "{rng.choice(TIMEZONES)}"']
    if rng.random() < 0.6:
        lines.append(f'day_starts = "{rng.choice(("00:00", "04:30", "08:00"))}"')
    for game, prefix in PREFIXES.items():
        for number in range(1, rng.randint(1, 2) + 1):
            lines += ["", f"[tables.{prefix}{number}]", *_settings(rng, game, hands)]
    return "\n".join(lines) + "\n"


def _settings(rng, game, hands):
    yield f'game = "{game}"'
    yield f"ante = {rng.choice(ANTES)}"
    # Stacked decks cost the house dearly, and a tray cannot be counted below zero.
    yield f"opening_tray = {rng.randint(20, 40) * 1000 + 1000 * hands}"
    for key, values in OPTIONS[game].items():
        if rng.random() < 0.6:
            yield f"{key} = {rng.choice(values)}"

"""The page in a second browser, started with no network of its own."""

import json
import os
import shutil
import subprocess
from base64 import b64encode
from hashlib import sha256

import pytest

from ledger.formats.page import page_bytes
from tests.support import EXAMPLE

OFF = (
    "app.normandy.enabled",
    "app.update.auto",
    "browser.newtabpage.enabled",
    "browser.region.update.enabled",
    "browser.safebrowsing.blockedURIs.enabled",
    "browser.safebrowsing.downloads.enabled",
    "browser.safebrowsing.malware.enabled",
    "browser.safebrowsing.phishing.enabled",
    "browser.search.update",
    "datareporting.healthreport.uploadEnabled",
    "datareporting.policy.dataSubmissionEnabled",
    "dom.push.connection.enabled",
    "extensions.blocklist.enabled",
    "extensions.getAddons.cache.enabled",
    "extensions.systemAddon.update.enabled",
    "extensions.update.enabled",
    "media.gmp-manager.updateEnabled",
    "network.captive-portal-service.enabled",
    "network.connectivity-service.enabled",
    "network.prefetch-next",
    "toolkit.telemetry.enabled",
)
PREFERENCES = {
    **dict.fromkeys(OFF, False),
    "browser.region.network.url": "",
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "browser.dom.window.dump.enabled": True,  # lets the probe write to standard output
}
PROBE = """
const found = (text) => {
  const search = document.querySelector("#filters input");
  search.value = text;
  search.dispatchEvent(new Event("input", { bubbles: true }));
  return [...document.querySelectorAll(".finding")].filter((row) => row.offsetHeight).length;
};
dump("\\nPROBE " + JSON.stringify({
  layout: getComputedStyle(document.querySelector(".headlines")).display,
  sideways: document.documentElement.scrollWidth > innerWidth,
  bars: document.querySelector("#drop-chart rect").getBoundingClientRect().height > 50,
  found: ["hand 3", "hand 4"].map(found),
}) + "\\n");
"""


def test_firefox_lays_it_out_and_runs_its_script(sqlite_ledger, tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("Firefox is not on PATH (on Debian: apt-get install firefox-esr)")
    sqlite_ledger.import_files([EXAMPLE / "play.csv", EXAMPLE / "counts.csv"])
    allowed = f"script-src &#39;sha256-{b64encode(sha256(PROBE.encode()).digest()).decode()}&#39;"
    text = page_bytes(sqlite_ledger.audit_page()).decode().replace("script-src", allowed, 1)
    page, profile = tmp_path / "audit.html", tmp_path / "profile"
    page.write_bytes(text.replace("</body>", f"<script>{PROBE}</script></body>").encode())
    profile.mkdir()
    (profile / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(to)});\n' for name, to in PREFERENCES.items())
    )
    options = ("--headless", "--no-remote", "--profile", profile, "--window-size=1280,720")
    ran = subprocess.run(
        [program, *options, "--screenshot", tmp_path / "page.png", page.as_uri()],
        env={**os.environ, "HOME": str(tmp_path), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},
        capture_output=True,
        text=True,
        timeout=120,
        check=True,
    )
    [probed] = [line for line in ran.stdout.splitlines() if line.startswith("PROBE ")]
    seen = json.loads(probed.removeprefix("PROBE "))
    assert seen == {"layout": "grid", "sideways": False, "bars": True, "found": [1, 0]}

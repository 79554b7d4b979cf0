"""Where the desk listens. Nothing here binds or connects to anything but loopback."""

import ssl
import subprocess
import threading
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import HTTPSHandler, ProxyHandler, build_opener

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from cli.web.server import Listening, check_listening, running
from ledger import Ledger, Refused
from tests.support import PITLEDGER, run_cli

TLS = {"certificate": Path("cert.pem"), "certificate_key": Path("key.pem")}
ELSEWHERE = "books.casino.example"


@pytest.mark.parametrize(
    ("where", "has_staff", "cause"),
    [
        (Listening(ELSEWHERE), False, "needs staff, .*; and TLS"),
        (Listening(ELSEWHERE), True, "needs TLS"),
        (Listening("192.0.2.7", **TLS), False, "needs staff"),
        (Listening("localhost.casino.example"), True, "needs TLS"),
        (Listening("0.0.0.0", **TLS), True, "does not name this machine"),
        (Listening("::", **TLS), True, "does not name this machine"),
        (Listening("", **TLS), True, "does not name this machine"),
        (Listening(certificate=Path("cert.pem")), True, "go together"),
    ],
)
def test_other_machines_need_staff_and_tls(where, has_staff, cause):
    with pytest.raises(Refused, match=cause):
        check_listening(where, has_staff=has_staff)


def test_the_command_refuses_before_it_listens(plain, monkeypatch):
    monkeypatch.setattr("cli.web.server._listen", lambda *_: pytest.fail("it would have listened"))
    ran = run_cli("--db", plain, "serve", "--host", ELSEWHERE)
    assert (ran.code, ran.out) == (2, "")
    assert "serving other machines needs staff" in ran.err


def test_the_command_prints_its_address_first(plain):
    command = [*PITLEDGER, "--db", plain, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as server:
        try:
            address, direct = (
                server.stdout.readline().decode().strip(),
                build_opener(ProxyHandler({})),
            )
            assert address.startswith("http://127.0.0.1:")
            with direct.open(address, timeout=60) as answer:
                assert b"Example Card Room" in answer.read()
            with pytest.raises(HTTPError, match="403"):
                direct.open(address.partition("?")[0], timeout=60)
        finally:
            server.terminate()
        assert b"Traceback" not in server.stderr.read()


def self_signed(folder):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=desk")
    now, pem = datetime.now(UTC), serialization.Encoding.PEM
    names = x509.SubjectAlternativeName([x509.DNSName("localhost")])
    builder = x509.CertificateBuilder(
        name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1)
    )
    signed = builder.add_extension(names, critical=False).sign(key, hashes.SHA256())
    (folder / "cert.pem").write_bytes(signed.public_bytes(pem))
    form, unsealed = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    (folder / "key.pem").write_bytes(key.private_bytes(pem, form, unsealed))
    return folder / "cert.pem", folder / "key.pem"


def test_it_speaks_tls_and_then_keeps_its_cookie_to_tls(staffed, tmp_path):
    certificate, key = self_signed(tmp_path)
    trusting = HTTPSHandler(context=ssl.create_default_context(cafile=certificate))
    with running(partial(Ledger, staffed), Listening("localhost", 0, certificate, key)) as desk:
        threading.Thread(target=desk.serve, daemon=True).start()
        with build_opener(ProxyHandler({}), trusting).open(desk.address, timeout=60) as answer:
            assert "Secure" in answer.headers["Set-Cookie"]
            assert b"Sign in" in answer.read()


def test_a_bad_certificate_is_explained(plain):
    ran = run_cli("--db", plain, "serve", "--port", "0", "--tls-cert", plain, "--tls-key", plain)
    assert ran.code == 2
    assert "cannot be used for TLS" in " ".join(ran.err.split())

"""What can be checked of the Docker set-up without running it."""

import re
import runpy
from fnmatch import fnmatch
from pathlib import Path

from indexer.generations import names
from indexer.settings import Settings
from tests.support.servers import serving

CHECKOUT = Path(__file__).parents[1]
COMPOSE = (CHECKOUT / "docker-compose.yml").read_text()
ACCOUNTS = runpy.run_path(str(CHECKOUT / "deploy" / "accounts.py"))
ROLES = ACCOUNTS["roles"]("porto")


def indices_of(name, *kinds):
    generation = {names.index_name(name, names.new_generation_id(), kind) for kind in kinds}
    return generation | {alias for kind, alias in names.aliases(name).items() if kind in kinds}


def open_to(role, indices):
    patterns = [pattern for grant in ROLES[role]["indices"] for pattern in grant["names"]]
    return {index for index in indices if any(fnmatch(index, each) for each in patterns)}


def test_each_role_covers_its_indices_and_no_others():
    places = indices_of("porto", "places")
    others = indices_of("porto", "reviews", "streets", "files") | {names.control_index("porto")}
    everything = places | others | indices_of("porto-2", *names.KINDS)
    assert open_to("operator", everything) == open_to("web", everything) == places | others
    assert open_to("analyst", everything) == places


def test_only_the_operator_reaches_the_secret():
    secret = {names.secret_index("porto")}
    assert [role for role in ROLES if open_to(role, secret)] == ["operator"]


def test_snapshots_have_a_volume():
    (repository,) = re.findall(r"path.repo: (.*)", COMPOSE)
    assert f'"backups:{repository}"' in COMPOSE.partition("  elasticsearch:\n")[2]


def test_ports_are_on_loopback_and_no_password_has_a_default():
    ports = re.findall(r"ports:(.*)", COMPOSE)
    passwords = re.findall(r"PASSWORD: (.*)", COMPOSE)
    assert {re.sub(r"\d+:\d+\"", 'N"', each) for each in ports} == {' ["127.0.0.1:N"]'}
    assert {re.sub(r"\w+_PASSWORD", "X", each) for each in passwords} == {"${X:?run make .env}"}


def test_the_requests_that_create_accounts_reach_the_specification_s_check(monkeypatch):
    paths = []

    def accept(request, body):
        paths.append(request.path)
        headers = {"content-type": "application/json", "x-elastic-product": "Elasticsearch"}
        return 200, headers, b'{"version": {"number": "9.0.0"}}'

    for account in ("OPERATOR", "WEB", "ANALYST", "KIBANA"):
        monkeypatch.setenv(f"{account}_PASSWORD", "a long password")
    with serving(accept) as port:
        ACCOUNTS["create_accounts"](Settings(es_url=f"http://127.0.0.1:{port}"))
    assert [each.split("/")[2] for each in paths[1:]] == ["role"] * 4 + ["user"] * 4

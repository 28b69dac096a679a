"""A real nginx on loopback, running the example in deploy/."""

import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]


def example_settings():
    lines = (CHECKOUT / "deploy" / "nginx.env").read_text().splitlines()
    return dict(line.split("=") for line in lines if line.startswith("WORTHWALK_"))


@contextmanager
def proxying(upstream_port, certificate, folder):
    """Yields the port. Only the example's addresses and certificate are replaced."""
    program = subprocess.check_output([CHECKOUT / ".ci" / "find-nginx"], text=True).strip()
    certificate.private_key_and_cert_chain_pem.write_to_path(folder / "site.pem")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    example = (CHECKOUT / "deploy" / "nginx.conf").read_text()
    for theirs, ours in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "127.0.0.1:8000": f"127.0.0.1:{upstream_port}",
        "/etc/ssl/example.org/fullchain.pem": "site.pem",
        "/etc/ssl/example.org/key.pem": "site.pem",
    }.items():
        assert example.count(theirs) == 1
        example = example.replace(theirs, ours)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    # Started by root, nginx looks for a group that not every system has, unless it is given one.
    (folder / "nginx.conf").write_text(
        f"user {folder.owner()} {folder.group()}; pid {folder}/pid;\n"
        "daemon off; master_process off; error_log stderr; events {}\n"
        f"http {{ access_log off; {scratch}\n{example} }}"
    )
    command = [program, "-e", "stderr", "-p", folder, "-c", folder / "nginx.conf"]
    with subprocess.Popen(command) as server:
        try:
            while not (folder / "pid").exists():  # It is written once the port is open.
                assert server.poll() is None
                time.sleep(0.02)
            yield port
        finally:
            server.terminate()

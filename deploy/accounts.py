"""Creates the Elasticsearch accounts of one data set. Safe to run again, as after a new password.

Run it as an administrator, with OPERATOR_PASSWORD, WEB_PASSWORD and ANALYST_PASSWORD set, and
KIBANA_PASSWORD if there is a Kibana.
"""

import os
import sys
from typing import Any

from indexer.engine import connect, engine_errors
from indexer.errors import WorthwalkError
from indexer.generations.names import secret_index
from indexer.settings import Settings

READ = ["read", "view_index_metadata"]
# Granted by its action's name, since the privilege that includes it can also delete an index.
ANALYSE = "indices:admin/analyze"
USERS = ("operator", "web", "analyst")


def roles(name: str) -> dict[str, dict[str, Any]]:
    everything = [name, f"{name}.*"]
    return {
        "operator": {
            "cluster": ["monitor", "cluster:admin/script/get", "cluster:admin/script/put"],
            "indices": [{"names": [*everything, secret_index(name)], "privileges": ["all"]}],
        },
        "web": {
            "indices": [{"names": everything, "privileges": READ}],
        },
        # Hiding one field needs a paid licence, so the reviews, which hold the reviewers' ids,
        # are a role of their own that no account has at first.
        "analyst": {
            "cluster": ["cluster:admin/script/get"],
            "indices": [{"names": [name, f"{name}.*.places"], "privileges": [*READ, ANALYSE]}],
            "applications": [
                {"application": "kibana-.kibana", "privileges": ["read"], "resources": ["*"]}
            ],
        },
        "reviews": {
            "indices": [{"names": [f"{name}.reviews", f"{name}.*.reviews"], "privileges": READ}],
        },
    }


def create_accounts(settings: Settings) -> None:
    with connect(settings) as client, engine_errors():
        for role, privileges in roles(settings.name).items():
            client.security.put_role(name=f"worthwalk_{role}", **privileges)
        for user in USERS:
            password = os.environ[f"{user.upper()}_PASSWORD"]
            client.security.put_user(username=user, password=password, roles=[f"worthwalk_{user}"])
        if kibana_password := os.environ.get("KIBANA_PASSWORD"):
            client.security.change_password(username="kibana_system", password=kibana_password)


if __name__ == "__main__":
    try:
        create_accounts(Settings.from_environment())
    except WorthwalkError as error:
        sys.exit(f"Error: {error}")

"""How many points each client may still spend, by the generic cell rate algorithm."""

import hashlib
import mmap
import secrets
import threading

WINDOW_S = 60
SLOTS = 1 << 20


class Allowances:
    """A table of fixed size, shared with every process that is forked after it was made.

    A slot holds the time at which its client will have all its points back. Clients that hash to
    one slot share its points, and the key keeps anyone from choosing whom to share with.
    Processes take no lock, since one that died would keep it. A race forgives one request.
    """

    def __init__(self) -> None:
        self._full_at_s = memoryview(mmap.mmap(-1, SLOTS * 8)).cast("d")
        self._key = secrets.token_bytes(16)
        self._lock = threading.Lock()

    def spend(self, client: bytes, points: float, *, per_minute: int, now_s: float) -> float:
        """Takes the points and returns 0, or takes none and returns the seconds to wait."""
        digest = hashlib.blake2b(client, key=self._key, digest_size=8).digest()
        slot = int.from_bytes(digest) % SLOTS
        # However low the limit, the dearest request can be made once a minute.
        cost_s = min(points / per_minute, 1) * WINDOW_S
        with self._lock:
            owed_s = max(self._full_at_s[slot] - now_s, 0) + cost_s
            if owed_s > WINDOW_S:
                return owed_s - WINDOW_S
            self._full_at_s[slot] = now_s + owed_s
        return 0

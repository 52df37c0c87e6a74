"""Fetching from GEO and KEGG: paced, retried, bounded, and checked before anything is kept."""

import io
import math
import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from robcov import progress
from robcov.errors import RobcovError
from robcov.studies import limits
from robcov.studies.formats.streams import DamagedFile, Input, is_web_page
from robcov.studies.remote import disk_cache

TIMEOUT = 30.0
"""Seconds of silence, or of less than a kilobyte a second, after which a try is given up."""
BACKOFF = (0.5, 2.0)
"""Seconds before each further try, unless the service asks for longer."""
MAX_WAIT = 60.0
_LATER = "Check the connection and try again later"
_CERTIFICATE = "Check that REQUESTS_CA_BUNDLE names the certificate of your network's proxy"
_PROXY = "Check HTTPS_PROXY, which takes the form user:password@host:port"


class NotFound(RobcovError):
    """The service has no such file."""


class Unavailable(RobcovError):
    """The service cannot be reached, or does not send the file."""

    url = ""


class _TryAgain(Exception):
    def __init__(self, cause: str, wait: float = 0, remedy: str = _LATER) -> None:
        self.cause, self.wait, self.remedy = cause, wait, remedy


@dataclass
class Service:
    name: str
    variable: str
    """The environment variable that moves it. Nothing else can: addresses never come from settings."""
    interval: float
    _next_call: float = 0.0
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def wait_for_turn(self) -> None:
        with self._lock:
            now = time.monotonic()
            turn = max(now, self._next_call)
            self._next_call = turn + self.interval
        _pause(turn - now, f"Waiting for {self.name}")


def _needs_password() -> _TryAgain:
    return _TryAgain("is behind a proxy that asks for a password (error 407)", math.inf, _PROXY)


def _connection_fault(error: Exception) -> _TryAgain:
    """The error's own text is never shown, since it may hold the proxy's password."""
    import requests

    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return _TryAgain("showed a certificate that this computer does not trust", math.inf, _CERTIFICATE)
    if not isinstance(error, requests.exceptions.ProxyError):
        return _TryAgain("cannot be reached")
    if "failed: 407" in str(error):
        return _needs_password()
    return _TryAgain("cannot be reached through the proxy", remedy=_PROXY)


def _pause(seconds: float, task: str) -> None:
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        if left > 0.5:
            progress.report(task)
        time.sleep(min(left, 0.5))


@dataclass(frozen=True)
class Remote:
    """One file of a service."""

    service: Service
    home: str
    path: str
    name: str
    is_whole: Callable[[bytes, bytes], bool]
    """Whether the first and last bytes, unpacked, are those of a complete file of this kind."""
    limit: int | None = None

    @property
    def url(self) -> str:
        return f"{(os.environ.get(self.service.variable) or self.home).rstrip('/')}/{self.path}"

    def cached(self) -> Input | None:
        content = disk_cache.cached(self.name)
        return None if content is None else Input(self.name, content)

    def get(self) -> Input:
        """The file from the cache, or else from the service."""
        if file := self.cached():
            return file
        service, waits = self.service.name, iter(BACKOFF)
        while True:
            try:
                content, end_announced = self._download()
                self._check(Input(self.name, content))
            except _TryAgain as fault:
                if (wait := next(waits, None)) is None or fault.wait > MAX_WAIT:
                    error = Unavailable(
                        f"{service} {fault.cause}. {fault.remedy}, or download {self.url} yourself."
                    )
                    error.url = self.url
                    raise error from None
                _pause(max(wait, fault.wait), f"Waiting to ask {service} again")
            else:
                # Plain text that was dropped between two rows looks whole; a gzip never does.
                if end_announced or self.name.endswith(".gz"):
                    disk_cache.store(self.name, content)
                return Input(self.name, content)

    def _download(self) -> tuple[bytes, bool]:
        """The content, and whether the service said where it ends instead of just hanging up."""
        import requests
        import urllib3

        self.service.wait_for_turn()
        progress.report(task := f"Downloading {self.name} from {self.service.name}")
        limit, content = self.limit or limits.MAX_FILE_BYTES, io.BytesIO()
        try:
            with requests.get(
                self.url, stream=True, timeout=TIMEOUT, headers={"User-Agent": "robcov"}
            ) as reply:
                self._check_status(reply.status_code, reply.headers.get("Retry-After", "0"))
                size = reply.raw.length_remaining
                limits.check_size(self.name, size or 0, limit)
                since, had, shown = time.monotonic(), 0, 0
                while block := reply.raw.read1(1 << 20, decode_content=True):
                    content.write(block)
                    limits.check_size(self.name, content.tell(), limit)
                    if content.tell() - shown > 1 << 18:
                        progress.report(task, min(reply.raw.tell() / size, 1.0) if size else None)
                        shown = content.tell()
                    if (now := time.monotonic()) - since > TIMEOUT:
                        if content.tell() - had < 1000 * TIMEOUT:
                            raise _TryAgain("stalled")
                        since, had = now, content.tell()
        except (requests.Timeout, urllib3.exceptions.TimeoutError):
            raise _TryAgain("stalled") from None
        except requests.RequestException as error:
            raise _connection_fault(error) from None
        except urllib3.exceptions.HTTPError:
            raise _TryAgain(f"broke off while sending {self.name}") from None
        except OSError:  # requests cannot open the file of certificates
            raise _TryAgain(
                "cannot be verified without a file of certificates", math.inf, _CERTIFICATE
            ) from None
        return content.getvalue(), size is not None or reply.raw.chunked

    def _check_status(self, status: int, retry_after: str) -> None:
        from urllib3.exceptions import InvalidHeader
        from urllib3.util import Retry

        if status in (400, 404, 410):
            raise NotFound(f"{self.service.name} has no {self.name}. Check the accession.")
        if status == 407:
            raise _needs_password()
        if status != 200:
            try:
                wait = Retry().parse_retry_after(retry_after)
            except InvalidHeader:
                wait = 0
            raise _TryAgain("is too busy" if status == 429 else f"answered with error {status}", wait)

    def _check(self, file: Input) -> None:
        """Unpack all of the file, which tests its checksum, and look at both ends."""
        if file.content == b"\n":  # KEGG's answer to a sound request that matches nothing
            raise NotFound(f"{self.service.name} has nothing for {self.name}. Check the accession.")
        try:
            with file.open() as stream:
                tail = head = stream.read(1 << 20)
                while block := stream.read(1 << 20):
                    tail = tail[-1000:] + block
            if self.is_whole(head, tail):
                return
            if is_web_page(head):
                raise _TryAgain("sent a web page in place of the file")
        except DamagedFile:
            pass
        raise _TryAgain(f"sent a cut-off or corrupt {self.name}")

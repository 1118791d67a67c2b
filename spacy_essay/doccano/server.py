"""doccano's REST API. doccano-client cannot be installed beside spaCy, so the calls are made here."""

import io
import ipaddress
import time
from collections.abc import Iterator
from contextlib import suppress
from http.cookiejar import DefaultCookiePolicy
from itertools import count
from typing import IO, Any
from urllib.parse import urlsplit

import requests

from ..errors import EssayError
from .problems import printable

TIMEOUT = 20.0
_PAGE = 500
_POLL = 0.15


class Server:
    """A session with one server. The password is used once; the token stays in memory."""

    def __init__(
        self, url: str, username: str, password: str, *, timeout: float = TIMEOUT, allow_http: bool = False
    ) -> None:
        self.url, self.timeout = checked_url(url, allow_http), timeout
        self._token: str | None = None
        self._session = requests.Session()
        # With the login's cookie, doccano would ask for a CSRF token as well.
        self._session.cookies.set_policy(DefaultCookiePolicy(allowed_domains=()))
        # Not a plain header, which an entry in .netrc would replace.
        self._session.auth = self._sign
        # A proxy set for the web must not be handed what is meant for this machine.
        self._session.trust_env = not (self.url.startswith("http:") and _is_local(str(urlsplit(self.url).hostname)))
        response = self.send("POST", "auth/login/", allow=(400, 401), json={"username": username, "password": password})
        if not response.ok:
            raise EssayError(f"doccano at {self.url} refused the user name or the password.")
        match self._json(response):
            case {"key": str(token)}:
                self._token = token
            case _:
                raise self._not_doccano()

    def get(self, path: str, **parameters: Any) -> Any:
        return self._json(self.send("GET", path, params=parameters))

    def post(self, path: str, **body: Any) -> Any:
        return self._json(self.send("POST", path, json=body))

    def pages(self, path: str) -> list[dict[str, Any]]:
        """Every item of a list. The link to the next page is not followed: it may name another host."""
        items: dict[int, dict[str, Any]] = {}
        for offset in count(0, _PAGE):
            page = self.get(path, limit=_PAGE, offset=offset)
            items |= {item["id"]: item for item in page["results"]}
            if offset + _PAGE >= page["count"]:
                break
        if len(items) != page["count"]:
            raise EssayError(f"The list of {path} changed while it was read. Try again.")
        return list(items.values())

    def start_export(self, project: int, confirmed_only: bool) -> str:
        return str(self.post(f"projects/{project}/download", format="JSONL", exportApproved=confirmed_only)["task_id"])

    def finish_export(self, project: int, job: str, essays: int) -> IO[bytes]:
        self.wait(job, essays)
        return io.BytesIO(self.send("GET", f"projects/{project}/download", params={"taskId": job}).content)

    def stage(self, content: bytes) -> str:
        """Store a file for an upload to take."""
        return self.send("POST", "fp/process/", files={"filepond": ("tasks.jsonl", content)}).text

    def unstage(self, file: str) -> None:
        """Let an upload that is reading the file finish; failing that, leave it nothing to read."""
        for _ in self._polling(self.timeout):
            if not self.send("GET", "fp/restore/", allow=(404,), params={"id": file}).ok:
                return
        self.send("DELETE", "fp/revert/", allow=(404,), data=file, headers={"Content-Type": "text/plain"})

    def upload(self, project: int, file: str, essays: int) -> None:
        settings = {"format": "JSONL", "column_data": "text", "column_label": "label", "encoding": "utf_8"}
        job = self.post(f"projects/{project}/upload", uploadIds=[file], task="SequenceLabeling", **settings)
        # A job that succeeded may still have refused rows.
        if errors := self.wait(job["task_id"], essays).get("error"):
            raise EssayError(f"doccano refused {len(errors)} of the tasks: {_brief(errors[0].get('message'))}")

    def wait(self, job: str, essays: int) -> Any:
        """The job's result. A large one is given more time."""
        limit = self.timeout * (1 + essays / 1000)
        for _ in self._polling(limit):
            status = self.get(f"tasks/status/{job}")
            if status["error"]:
                raise EssayError(f"doccano's worker failed: {_brief(status['error'].get('text'))}")
            if status["ready"]:
                return status["result"]
        raise EssayError(
            f"doccano's worker did not finish a job in {limit:.0f} s. Start it with `doccano task`; "
            "if it runs but is busy, raise --timeout. It is safe to try again."
        )

    def send(self, method: str, path: str, allow: tuple[int, ...] = (), **options: Any) -> requests.Response:
        try:
            # A redirect could take the password or the essays to a host that the user did not name.
            response = self._session.request(
                method, f"{self.url}/v1/{path}", timeout=self.timeout, allow_redirects=False, **options
            )
        except requests.exceptions.SSLError:
            problem = "gave no certificate that can be trusted. REQUESTS_CA_BUNDLE names a private authority"
        except requests.Timeout:
            problem = f"did not answer in {self.timeout:g} s"
        except requests.RequestException:
            problem = "cannot be reached. Check the address, and that doccano is running"
        else:
            if response.status_code < 300 or response.status_code in allow:
                return response
            problem = self._refusal(response, f"{method} {path}")
        finally:
            # A kept connection may be dropped just as it is used again, and not every call is safe to repeat.
            self._session.close()
        raise EssayError(f"The server at {self.url} {problem}.")

    def _refusal(self, response: requests.Response, call: str) -> str:
        if response.is_redirect:
            return (
                f"redirects to {_brief(response.headers['Location'].partition('/v1/')[0])}. Name that if you trust it"
            )
        if self._token is None:
            return f"answered the login with status {response.status_code}. Check that this is doccano's address"
        if response.status_code in (401, 403):
            return f"does not let this user {call}. Log in as one of its administrators"
        detail = f": {_brief(response.text)}" if response.status_code == 400 else ""
        return f"answered {call} with status {response.status_code}{detail}"

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._token:
            request.headers["Authorization"] = f"Token {self._token}"
        return request

    def _json(self, response: requests.Response) -> Any:
        try:
            return response.json() if response.content else None
        except ValueError:
            raise self._not_doccano() from None

    def _not_doccano(self) -> EssayError:
        return EssayError(f"The server at {self.url} does not answer as doccano does.")

    @staticmethod
    def _polling(seconds: float) -> Iterator[None]:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            yield
            time.sleep(_POLL)


def checked_url(url: str, allow_http: bool = False) -> str:
    """The server's base address, which may be copied from one of its pages."""
    if "@" in url:
        raise EssayError(
            "Leave the user name and password out of the address: set DOCCANO_USERNAME and DOCCANO_PASSWORD."
        )
    try:
        parts = urlsplit(url.strip())
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise EssayError("The server's address must begin with https:// or http:// and name a host.")
    if parts.scheme == "http" and not allow_http and not _is_local(str(parts.hostname)):
        raise EssayError("http:// would send the password and the essays unencrypted. Use https://, or --allow-http.")
    path = parts.path.partition("/projects")[0].rstrip("/").removesuffix("/v1").removesuffix("/auth")
    return f"{parts.scheme}://{parts.netloc}{path}"


def _is_local(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def _brief(message: object) -> str:
    return printable(str(message)[:200])

"""One URL at a time. Each request, a redirect's too, is checked against the allowed domains and robots.txt."""

import asyncio
import time
from collections import defaultdict
from typing import Any, NamedTuple

import httpx
from protego import Protego

from corpusmill.collect.params import CollectParams
from corpusmill.readers.base import MB

_MAX_REDIRECTS = 10
_ROBOTS_BYTES = 512_000  # RFC 9309 lets a crawler stop here
_MAX_WAIT_SECONDS = 120
_REDIRECTS = (301, 302, 303, 307, 308)


class NotFetchedError(Exception):
    """A URL gave no page. Its parts make the ledger row."""

    def __init__(self, reason: str, message: str, **detail: Any) -> None:
        super().__init__(message)
        self.reason, self.detail = reason, {"message": message, **detail}


class Reply(NamedTuple):
    url: httpx.URL
    status: int
    headers: httpx.Headers
    location: str
    body: bytes  # cut soon after the limit that was asked for

    @property
    def may_pass(self) -> bool:
        """Whether a second try could fare better."""
        return self.status in (408, 429) or self.status >= 500


def parse_url(text: str, base: httpx.URL | None = None) -> httpx.URL:
    try:
        url = (base.join(text) if base else httpx.URL(text)).copy_with(fragment=None)
        is_valid = url.scheme in ("http", "https") and url.host and (url.port or 0) in range(65536)
    except (httpx.InvalidURL, ValueError):
        is_valid = False
    if not is_valid:
        raise NotFetchedError("invalid_url", "not an address that starts with http:// or https://")
    if url.userinfo:
        raise NotFetchedError("invalid_url", "an address with a user name or password is not fetched")
    return url


class Fetcher:
    def __init__(self, params: CollectParams) -> None:
        self._params = params
        self._runner = asyncio.Runner()  # only a task can be given one deadline for connection, headers and body
        self._client = httpx.AsyncClient(
            headers={"User-Agent": params.user_agent, "Accept-Encoding": "gzip"},
            timeout=None,
            event_hooks={"response": [_hide_location]},
        )
        self._robots: dict[httpx.URL, Protego | NotFetchedError] = {}
        self._delays: dict[str, float] = defaultdict(lambda: params.delay_seconds)
        self._last_request: dict[str, float] = {}

    def close(self) -> None:
        self._runner.run(self._client.aclose())
        self._runner.close()

    def page(self, url: httpx.URL) -> Reply:
        limit_mb = self._params.max_page_mb
        reply = self._follow(url, limit_mb * MB, obey_robots=True)
        if reply.status != 200:
            raise NotFetchedError("http_status", f"the server answered {reply.status}", status=reply.status)
        if len(reply.body) > limit_mb * MB:
            raise NotFetchedError("too_large", f"over the limit of {limit_mb} MB: raise collect.max_page_mb")
        return reply

    def _follow(self, url: httpx.URL, limit: int, *, obey_robots: bool) -> Reply:
        for _ in range(_MAX_REDIRECTS + 1):
            if not self._params.allows(url.host):
                raise NotFetchedError("domain_not_allowed", f"{url.host} is not in collect.allowed_domains")
            if obey_robots:
                self._require_permission(url)
            reply = self._get_with_retry(url, limit)
            if reply.status not in _REDIRECTS or not reply.location:
                return reply
            url = parse_url(reply.location, url)
        raise NotFetchedError("too_many_redirects", f"still redirected after {_MAX_REDIRECTS} steps")

    def _require_permission(self, url: httpx.URL) -> None:
        address = url.join("/robots.txt")
        if address not in self._robots:
            try:
                self._robots[address] = self._read_robots(address)
            except NotFetchedError as error:
                self._robots[address] = error
        rules, agent = self._robots[address], self._params.user_agent
        if isinstance(rules, NotFetchedError):
            raise NotFetchedError("robots_unavailable", f"robots.txt could not be read, so nothing may be: {rules}")
        if not rules.can_fetch(str(url), agent):
            raise NotFetchedError("robots", "the site's robots.txt forbids it")
        delay = rules.crawl_delay(agent) or 0
        if delay > max(_MAX_WAIT_SECONDS, self._params.delay_seconds):
            raise NotFetchedError(
                "robots", f"robots.txt asks for {delay:g} s between pages: raise collect.delay_seconds"
            )
        self._delays[url.host] = max(self._delays[url.host], delay)

    def _read_robots(self, address: httpx.URL) -> Protego:
        """As RFC 9309 has it: a missing file allows all, and a failing server allows nothing."""
        reply = self._follow(address, _ROBOTS_BYTES, obey_robots=False)
        if reply.may_pass:
            raise NotFetchedError("http_status", f"the server answered {reply.status}")
        return Protego.parse(reply.body[:_ROBOTS_BYTES].decode("utf-8-sig", "replace"))

    def _get_with_retry(self, url: httpx.URL, limit: int) -> Reply:
        try:
            reply = self._get(url, limit)
        except NotFetchedError:
            return self._get(url, limit)
        asked = reply.headers.get("Retry-After", "")
        pause = float(asked) if asked.isdecimal() else 0
        return self._get(url, limit, pause) if reply.may_pass and pause <= _MAX_WAIT_SECONDS else reply

    def _get(self, url: httpx.URL, limit: int, pause: float = 0) -> Reply:
        if url.host in self._last_request:
            due = self._last_request[url.host] + max(self._delays[url.host], pause)
            time.sleep(max(due - time.monotonic(), 0))
        seconds = self._params.max_seconds
        try:
            return self._runner.run(asyncio.wait_for(self._download(url, limit), seconds))
        except TimeoutError:
            raise NotFetchedError("timeout", f"not done in {seconds:g} s: raise collect.max_seconds") from None
        except httpx.HTTPError as error:
            raise NotFetchedError("unreachable", f"the request failed ({type(error).__name__})") from None
        finally:
            self._last_request[url.host] = time.monotonic()

    async def _download(self, url: httpx.URL, limit: int) -> Reply:
        body = bytearray()
        async with self._client.stream("GET", url) as response:
            if response.status_code == 200:
                async for chunk in response.aiter_bytes():
                    body += chunk
                    if len(body) > limit:
                        break
        return Reply(url, response.status_code, response.headers, response.extensions["location"], bytes(body))


async def _hide_location(response: httpx.Response) -> None:
    """httpx prepares a redirect's request even when it is not to follow it, and fails on an odd address."""
    response.extensions["location"] = response.headers.pop("Location", "")

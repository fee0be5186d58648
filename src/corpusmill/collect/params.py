"""What may be fetched, and how fast."""

import re
from typing import Annotated

from msgspec import Meta

from corpusmill.core import Params, Positive

_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)*|[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:]*")


class CollectParams(Params, frozen=True):
    enabled: bool = False
    allowed_domains: tuple[str, ...] = ()
    delay_seconds: Annotated[float, Meta(ge=0, le=3600)] = 1.0
    max_seconds: Annotated[float, Meta(gt=0, le=3600)] = 30.0
    max_page_mb: Positive = 20
    user_agent: Annotated[str, Meta(pattern=r"^[!-~]([ -~]*[!-~])?\Z")] = "corpusmill"

    def __post_init__(self) -> None:
        if self.enabled and not self.allowed_domains:
            raise ValueError("allowed_domains is empty: list the domains that may be fetched, such as [example.com]")
        for domain in self.allowed_domains:
            if not _HOST.fullmatch(domain):
                raise ValueError(f"allowed_domains holds {domain!r}: give a bare name such as example.com")

    def allows(self, host: str) -> bool:
        """A domain stands for its subdomains too."""
        name = _ascii(host)
        return any(name == domain or name.endswith(f".{domain}") for domain in map(_ascii, self.allowed_domains))


def _ascii(host: str) -> str:
    labels = host.lower().rstrip(".").split(".")
    return ".".join(label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in labels)

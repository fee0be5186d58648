"""The XML parts of an Office file, and the relations between them."""

import posixpath
from functools import cached_property
from xml.etree.ElementTree import Element

from corpusmill.readers.zips import Package, resolve


class Part:
    def __init__(self, package: Package, name: str) -> None:
        self.package, self.name = package, name

    @cached_property
    def root(self) -> Element:
        root = self.package.xml(self.name)
        for offer in root.iter("AlternateContent"):  # the same content, for new programs and for old ones
            del offer[1:]
        return root

    @cached_property
    def _relations(self) -> dict[str, Element]:
        folder, name = posixpath.split(self.name)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        return {entry.get("Id", ""): entry for entry in self.package.xml(listing)} if listing in self.package else {}

    def address(self, relation: str) -> str:
        return self._relations[relation].get("Target", "") if relation in self._relations else ""

    def follow(self, relation: str) -> "Part | None":
        name = resolve(self.name, self.address(relation))
        return Part(self.package, name) if name in self.package else None

    def related(self, kind: str) -> "Part | None":
        found = (key for key, entry in self._relations.items() if entry.get("Type", "").endswith(f"/{kind}"))
        return self.follow(next(found, ""))


def main_part(package: Package, root_tag: str) -> Part:
    part = Part(package, "").related("officeDocument")
    if part is None or part.root.tag != root_tag:
        raise package.mislabelled()
    return part


def value(element: Element | None, path: str, default: str = "", attribute: str = "val") -> str:
    found = None if element is None else element.find(path)
    return default if found is None else found.get(attribute, default)


def whole(text: str | None, default: int = 0) -> int:
    try:
        return int(text or "")
    except ValueError:
        return default


def is_on(switch: str | None) -> bool:
    return switch in ("1", "true", "on")


def has_flag(element: Element | None, path: str) -> bool:
    """A flag without a value is on."""
    flag = None if element is None else element.find(path)
    return flag is not None and is_on(flag.get("val", "1"))

"""What validation shares with training, which would make the held-out loss look better than it is."""

import numpy as np
from numpy.typing import NDArray

from corpusmill.validate.findings import Findings, Table


class SharedSentences:
    """Which of validation's sentences occur in training. Only validation's are held in memory."""

    def __init__(self, validation: dict[str, Table]) -> None:
        self._validation = validation
        self._keys = np.unique(np.concatenate([table["key"] for table in validation.values()]))
        self._trained = np.zeros(len(self._keys), np.bool_)

    def meet(self, training: Table) -> None:
        if len(self._keys):
            places = np.searchsorted(self._keys, training["key"]).clip(max=len(self._keys) - 1)
            self._trained[places[self._keys[places] == training["key"]]] = True

    def shares(self, name: str, lines: NDArray[np.uint32]) -> NDArray[np.float64]:
        """For each of `lines`, the share of its sentences' characters that training has too."""
        own, length = self._validation[name], int(lines.max(initial=0)) + 1
        shared = own["chars"] * self._trained[np.searchsorted(self._keys, own["key"])]
        parts, wholes = (np.bincount(own["line"], chars, length) for chars in (shared, own["chars"]))
        return np.asarray(parts / np.maximum(wholes, 1))[lines]


def check_leaks(facts: dict[str, Table], sentences: SharedSentences, near_share: float, findings: Findings) -> None:
    """Only a shared document or a whole copy is a leak. Versions of one text may rightly share most sentences."""
    training = np.concatenate([facts["pt_train"], facts["sft_train"]])
    for name in ("pt_val", "sft_val"):
        own = facts[name]
        same_document = np.isin(own["document"], training["document"])
        same_text = np.isin(own["content"], training["content"]) & ~same_document
        findings.add_rows("leaks", "same_document", name, own["line"], same_document)
        findings.add_rows("leaks", "same_text", name, own["line"], same_text)
        near = (sentences.shares(name, own["line"]) >= near_share) & ~same_document & ~same_text
        findings.add_rows("near_leaks", "", name, own["line"], near)

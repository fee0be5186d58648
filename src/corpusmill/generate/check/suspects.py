"""The places where a text may have gone wrong, as rows of features."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from corpusmill.generate.check.meaning import Floats
from corpusmill.generate.check.passage import Places


class Suspects(NamedTuple):
    clauses: Places  # the written clause of each row
    features: Floats


def gather(clauses: ArrayLike, features: ArrayLike) -> Suspects:
    return Suspects(np.asarray(clauses, np.intp), np.asarray(features, np.float32))

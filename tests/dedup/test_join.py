import random
from collections import Counter

import numpy as np
import pytest

from corpusmill.dedup.join import are_shared, families


@pytest.mark.parametrize("seed", range(20))
def test_shared_keys_and_families_agree_with_a_plain_search(seed):
    rng = random.Random(seed)
    pool = [rng.getrandbits(64) for _ in range(rng.randint(1, 150))]
    items = [rng.choices(pool, k=rng.randint(1, 3)) for _ in range(rng.randint(0, 60))]
    keys = [key for own in items for key in own]
    uses = Counter(keys)
    assert are_shared(np.array(keys, np.uint64)).tolist() == [uses[key] > 1 for key in keys]

    eldest = list(range(len(items)))
    for item, own in enumerate(items):
        met = {eldest[other] for other in range(item + 1) if set(own) & set(items[other])}
        eldest = [min(met) if one in met else one for one in eldest]
    assert families(np.array(keys, np.uint64), np.array(list(map(len, items)), np.int64)).tolist() == eldest

"""The samples stage."""

from corpusmill.core import Markers, Stage, load_params
from corpusmill.core.project import LEDGER
from corpusmill.core.shards import encode_rows
from corpusmill.core.stage import fresh_folder
from corpusmill.generate.samples.extract import extract_samples
from corpusmill.generate.samples.params import SamplesParams


def build_samples(stage: Stage[SamplesParams], source: str, target: str) -> None:
    folder, _ = fresh_folder(target), fresh_folder(LEDGER / stage.name)
    stage.counts.update({f"kinds/{kind}": 0 for kind in ("text", "continuation", "qa", "dialogue")})
    for shard, found in stage.measure(extract_samples, source, stage.params, load_params("markers", Markers)):
        samples = list({sample.id: sample for extracted in found for sample in extracted.samples}.values())
        stage.counts.update({"in": len(found), "kept": len(found), "dropped": 0, "samples": len(samples)})
        stage.counts.update(f"kinds/{sample.kind}" for sample in samples)
        if samples:
            (folder / shard).write_bytes(encode_rows(samples))

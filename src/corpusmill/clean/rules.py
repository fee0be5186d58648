"""The params and word lists that cleaning follows."""

from pathlib import Path

from msgspec import Struct, field

from corpusmill.clean.mask import MaskParams
from corpusmill.clean.normalise import Glossary, NormaliseParams
from corpusmill.core import Executor, Params
from corpusmill.readers import ReadParams

GLOSSARY = Path("data/lists/glossary.csv")


class CleanParams(Params, frozen=True):
    read: ReadParams = field(default_factory=ReadParams)
    normalise: NormaliseParams = field(default_factory=NormaliseParams)
    mask: MaskParams = field(default_factory=MaskParams)


class Rules(Struct, frozen=True):
    """Everything that decides what becomes of a document once it is read. It is part of each job's key."""

    normalise: NormaliseParams
    mask: MaskParams
    glossary: Glossary = ()
    model: str = ""  # `mask.model`, as it is reached from the working folder
    model_digest: str = ""


def load_rules(params: CleanParams, project: Path | None, executor: Executor | None = None) -> Rules:
    """Outside a project there are no word lists. An executor remembers what it has read."""
    glossary: Glossary = ()
    if project and (file := project / GLOSSARY).is_file():
        (glossary,) = executor.run(_glossary_in, [(file,)]) if executor else [_glossary_in(file)]
    model, digest = params.mask.model, ""
    if model:
        from corpusmill.clean.mask.model import load_model, model_digest

        model = str(project / model) if project and (project / model).exists() else model
        digest = model_digest(model)
        load_model(model, digest)  # a wrong model stops the run here, before any file is read
    return Rules(params.normalise, params.mask, glossary, model, digest)


def _glossary_in(file: Path) -> Glossary:
    from corpusmill.clean.normalise import read_glossary  # a job, so that a cached one loads no patterns

    return read_glossary(file)

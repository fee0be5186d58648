"""Check the export, and judge the absolute gates. Bad data fails `gate`, not this stage."""

from corpusmill.core import Stage
from corpusmill.core.project import DATA_STAGES
from corpusmill.gates import record_verdicts
from corpusmill.validate import ValidateParams, check_export

if __name__ == "__main__":
    with Stage("validate", ValidateParams) as stage:
        check_export(stage, dataset="data/dataset", documents="data/deduped", chunks="data/chunks")
        record_verdicts(stage, stages=DATA_STAGES)

import pytest

from corpusmill.generate.check.entailment import MODEL
from corpusmill.generate.check.entailment.model import EntailmentModel, download


@pytest.fixture(scope="session")
def check_model_folder():
    try:
        return download()
    except OSError as error:
        pytest.skip(f"the hub did not give {MODEL}: {error}")


@pytest.fixture(scope="session")
def check_model(check_model_folder):
    return EntailmentModel(str(check_model_folder))

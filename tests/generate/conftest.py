import pytest
from support.generating import scripted_server, set_params, warranty_article, warranty_chat, write_rows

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


@pytest.fixture
def server(workspace):
    """A server that writes faithful articles, and three dialogues for it."""
    with scripted_server(lambda request: warranty_article(request["prompt"])) as server:
        set_params(llm=server.llm)
        write_rows("data/deduped", [warranty_chat(months) for months in (12, 24, 36)])
        yield server

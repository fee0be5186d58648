"""The commands of a page under docs/, or of a project's workflow, to be run as they are written."""

import re

import yaml
from support.projects import REPOSITORY

from corpusmill.scaffold.template import WORKFLOW, shipped_files

_PARTS = re.compile(r"^```(\w*)\n(.*?)^```$|^## ([^\n]*)$", re.MULTILINE | re.DOTALL)


def blocks(page, language="sh"):
    """Each section's code in one language, by the section's title."""
    found, title = {}, ""
    for kind, code, heading in _PARTS.findall((REPOSITORY / "docs" / page).read_text("utf-8")):
        title = heading or title
        if kind == language:
            found[title] = found.get(title, "") + code
    return found


def workflow_steps():
    steps = yaml.safe_load(shipped_files()[WORKFLOW])["jobs"]["review"]["steps"]
    return {step["name"]: step["run"] for step in steps if "run" in step}


def run_script(project, script, prefix=()):
    """Every command must succeed, but for one that the page marks `# exits N`."""
    checked = re.sub(r"^(.*) # exits (\d+)$", r"code=0; \1 || code=$?; test $code = \2", script, flags=re.MULTILINE)
    return project.run(*prefix, "bash", "-euo", "pipefail", "-c", checked)

"""Check the export as a trainer will meet it."""

from corpusmill.validate.build import check_export
from corpusmill.validate.params import ValidateParams

__all__ = ["ValidateParams", "check_export"]

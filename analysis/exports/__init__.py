"""A fit in the forms that people take away."""

from unbend.analysis.exports.bundle import script_bundle
from unbend.analysis.exports.coefficients import coefficient_table
from unbend.analysis.exports.data import augmented_csv, safe_csv
from unbend.analysis.exports.paragraph import methods_paragraph
from unbend.analysis.exports.python import python_script
from unbend.analysis.exports.r import r_script
from unbend.analysis.exports.sheet import Formula, Input, Sheet, spreadsheet_formula
from unbend.analysis.exports.workbook import workbook

__all__ = [
    "Formula",
    "Input",
    "Sheet",
    "augmented_csv",
    "coefficient_table",
    "methods_paragraph",
    "python_script",
    "r_script",
    "safe_csv",
    "script_bundle",
    "spreadsheet_formula",
    "workbook",
]

"""The spreadsheet formulas in a workbook that is ready to use."""

import io

import numpy as np

from unbend.analysis import prediction
from unbend.analysis.exports.sheet import spreadsheet_formula
from unbend.analysis.fit import Fit
from unbend.analysis.typical import held


def workbook(fit: Fit) -> bytes:
    """An .xlsx file: one row of typical inputs with its predictions, and a sheet about the model."""
    import xlsxwriter

    found, out = spreadsheet_formula(fit), io.BytesIO()
    # A viewer that does not calculate shows the stored values.
    stored = prediction.predict(fit.solution, held(fit.rows, [*fit.predictors, *(each.name for each in found.inputs)]))
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        sheet, about = book.add_worksheet("Predict"), book.add_worksheet("About")
        title, entry = book.add_format({"bold": True, "bottom": 1}), {"bg_color": "#FFF8DC"}
        for place, label in enumerate([each.name for each in found.inputs] + [each.label for each in found.formulas]):
            sheet.write_string(0, place, label, title)
            sheet.set_column(place, place, min(max(len(label) + 2, 14), 40))
        for place, each in enumerate(found.inputs):
            if isinstance(each.example, str):
                sheet.write_string(1, place, each.example, book.add_format(entry | {"num_format": "@"}))
            else:
                shown = "yyyy-mm-dd" if each.is_date else "General"
                sheet.write_number(1, place, each.example, book.add_format(entry | {"num_format": shown}))
        for place, formula in enumerate(found.formulas, len(found.inputs)):
            value = float(stored[formula.key].iloc[0])
            sheet.write_formula(1, place, formula.text, None, value if np.isfinite(value) else "#N/A")
        sheet.freeze_panes(1, 0)
        lines = [
            ["Model", str(fit.spec)],
            ["Predicts", fit.response.name],
            ["Rows fitted", f"{len(fit.y):,}"],
            ["Use", "Type over the shaded cells in Predict, and fill row 2 down for more rows."],
            ["Errors", "#N/A marks an empty input or an unknown level, and #NUM! or #DIV/0! no finite answer."],
            *([f"Levels of {each.name}", *each.levels[:1000]] for each in found.inputs if each.levels),
            *(["Note", note] for note in found.notes),
        ]
        about.set_column(0, 0, 24)
        for row, line in enumerate(lines):
            for place, text in enumerate(line):
                about.write_string(row, place, text)
    return out.getvalue()

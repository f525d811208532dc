"""Excel workbooks for tests."""

from openpyxl import Workbook


def write_workbook(path, touch_up=None, **sheets):
    """Each sheet is a list of rows. `touch_up` is given the workbook before it is saved."""
    workbook = Workbook()
    workbook.remove(workbook.active)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if touch_up:
        touch_up(workbook)
    workbook.save(path)
    return path

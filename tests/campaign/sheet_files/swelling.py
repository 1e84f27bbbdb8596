"""Small files that would swell in memory. Run as a script, it reads them under a cap on memory and on CPU time."""

import io
import json
import os
import resource
import sys
import zipfile

import django

MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
TAB, STYLES, STRINGS = "xl/worksheets/sheet1.xml", "xl/styles.xml", "xl/sharedStrings.xml"
MEMORY_MB, CPU_SECONDS = 400, 20


def workbook(rows="", after="", strings="", styles="", tabs=1, method=zipfile.ZIP_DEFLATED):
    office = "application/vnd.openxmlformats-officedocument.spreadsheetml"
    links = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    listed = "".join(f'<sheet name="T{number}" sheetId="{number + 1}" r:id="a"/>' for number in range(tabs))
    parts = {
        "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
        f'<Override PartName="/xl/workbook.xml" ContentType="{office}.sheet.main+xml"/>'
        f'<Override PartName="/{STRINGS}" ContentType="{office}.sharedStrings+xml"/></Types>',
        "xl/workbook.xml": f'<workbook {MAIN} xmlns:r="{links}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f'<Relationships><Relationship Id="a" Type="{links}/worksheet" Target="/{TAB}"/>'
        "</Relationships>",
        TAB: f"<worksheet {MAIN}><sheetData>{rows}</sheetData>{after}</worksheet>",
        STRINGS: f"<sst {MAIN}>{strings}</sst>",
        STYLES: f"<styleSheet {MAIN}>{styles}</styleSheet>",
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method, compresslevel=1) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return data.getvalue()


def text_cells(*numbers):
    return "<row>" + "".join(f'<c t="s"><v>{number}</v></c>' for number in numbers) + "</row>"


def shared_formula(text, cells):
    first = f'<c r="A1"><f t="shared" si="0">{text}</f></c>'
    return workbook("<row>" + first + '<c r="B1"><f t="shared" si="0"/></c>' * cells + "</row>")


def sound(**options):
    strings = "".join(f"<si><t>{text}</t></si>" for text in ("Nom", "Force", "Bob", "3"))
    return workbook(text_cells(0, 1) + text_cells(2, 3), strings=strings, **options)


def ranges(count):
    return f'<dataValidations><dataValidation sqref="{"A1 " * count}"/></dataValidations>'


# Each with words of its refusal.
FILES = {
    "sound": (sound, "Bob"),
    "one endless row": (lambda: workbook("<row>" + "<c/>" * 5_000_000 + "</row>"), "1000000 cells"),
    "styles": (lambda: workbook(styles="<cellXfs>" + "<xf/>" * 200_000 + "</cellXfs>"), "100000 styles"),
    "shared strings": (lambda: workbook(strings="<si/>" * 2_000_000), "values"),
    "runs of rich text": (lambda: workbook(strings=f"<si>{'<r/>' * 1000}</si>" * 1000), "100000 styles"),
    "one text in every cell": (
        lambda: workbook(text_cells(*[0] * 10_000), strings=f"<si><t>{'é' * 30_000}</t></si>"),
        "50 MB",
    ),
    "one formula in every cell": (lambda: shared_formula("A1+" * 2500 + "1", 10_000), "too intricate"),
    "one endless tag": (lambda: workbook(after=ranges(2_000_000)), "too intricate"),
    "tabs that share their cells": (lambda: workbook("<row/>" * 10_000, tabs=5000), "too intricate"),
    "JSON lists": (lambda: b"[" + b"[]," * 1_700_000 + b"[]]", "values"),
    "JSON numbers": (lambda: b'{"name":"A","Force":2,"x":[' + b"1," * 2_600_000 + b"1]}", "values"),
    "YAML aliases": (lambda: b"name: A\na: &a [" + b"1," * 500 + b"1]\nb: [" + b"*a," * 1000 + b"1]", "values"),
}


def main():
    django.setup()
    from campaign.refusal import Refusal  # noqa: PLC0415
    from tests.campaign.sheet_files.samples import read  # noqa: PLC0415

    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_MB * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)
    for name, (make, _) in FILES.items():
        data, start = make(), sum(os.times()[:4])
        try:
            outcome = read(data).drafts[0].name
        except Refusal as refusal:
            outcome = str(refusal)
        sys.stdout.write(json.dumps([name, outcome, round(sum(os.times()[:4]) - start, 2)]) + "\n")


if __name__ == "__main__":
    main()

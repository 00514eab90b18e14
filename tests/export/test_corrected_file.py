"""The corrected copy of a text file differs from it in the corrections alone."""

from dataclasses import replace

import pytest

import guiapp
from guiapp.cli import main
from guiapp.data.decisions import checked
from guiapp.data.tables import delimited

DECISIONS = checked([(2, "b", "set", 7.25), (3, "a", "drop"), (40, "class", "set", "pêche mûre")])
PLAIN = "{name},{a},{b},{kind}\n"
FORMS = {
    "plain": {},
    "no last line end": {"end": lambda text: text.rstrip("\n")},
    "Excel's UTF-8": {"encoding": "utf-8-sig", "end": lambda text: text.replace("\n", "\r\n")},
    "old Mac": {"end": lambda text: text.replace("\n", "\r")},
    "UTF-16": {"encoding": "utf-16", "row": PLAIN.replace(",", "\t")},
    "Windows": {"encoding": "cp1252", "row": PLAIN.replace(",", ";"), "mark": ","},
    "R's quotes": {"row": '"{name}",{a},{b},"{kind}"\n'},
    "quoted commas": {"row": '"{name}, ""Jr""","{a}","{b}",{kind}\n', "mark": ","},
    "lines in a cell": {"row": '"{name}\nmore",{a},{b},{kind}\r\n'},
    "padding": {"row": "{name} ,  {a},  {b} , {kind}\n"},
    "spaces": {"row": ' {name}   {a} {b} "{kind}"\n'},
    "formulas": {"row": "=-{name},{a},{b},{kind}\n"},
    "an empty column": {"row": "{name},,{a},{b},{kind},\n"},
    "title and total": {"end": lambda text: f"My plants\n\n{text}Total,1,2,\n"},
    "blank rows": {"end": lambda text: text.replace("n1,", '\n,,,\n" ",,,\nn1,') + ",,,"},
    "a ragged row": {"end": lambda text: text.replace("\nn2,", ",,\nn2,")},
    "a second tab": {"row": PLAIN.replace(",", "\t"), "end": lambda t: t.replace("n2\t", "n2\t\t")},
    "Orange": {
        "row": PLAIN.replace(",", "\t"),
        "end": lambda text: text.replace("class\n", "class\ns\tc\tc\td\nmeta\t\t\tclass\n"),
    },
}


def content(is_corrected, row=PLAIN, mark=".", encoding="utf-8", end=str):
    lines = [row.format(name="name", a="a", b="b", kind="class")]
    for number in range(1, 41):
        a, b, kind = (
            f"{number % 7}.50",
            f"{number * 3 % 11}.1",
            "pêche mûre" if number % 3 == 2 else "y",
        )
        if is_corrected:
            b, kind = "7.25" if number == 2 else b, "pêche mûre" if number == 40 else kind
        if not (is_corrected and number == 3):
            a, b = a.replace(".", mark), b.replace(".", mark)
            lines.append(row.format(name=f"n{number}", a=a, b=b, kind=kind))
    return end("".join(lines)).encode(encoding)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("in_blocks", [False, True])
def test_only_the_corrections_differ(form, in_blocks, tmp_path, monkeypatch):
    if in_blocks:
        for name, value in {"HEAD": 200, "HEAD_LINES": 20, "BLOCK": 100}.items():
            monkeypatch.setattr(delimited, name, value)
    (path := tmp_path / "in.csv").write_bytes(content(False, **FORMS[form]))
    result = guiapp.run("prune", path, encoding="cp1252" if form == "Windows" else None)
    decided = replace(result, experiment=result.experiment.with_decisions(DECISIONS))
    decided.save(tmp_path / "saved.guiapp")
    path.unlink()
    for name, each in {
        "now": decided,
        "later": guiapp.run("prune", tmp_path / "saved.guiapp"),
    }.items():
        each.save(out := tmp_path / f"{name}.csv", "corrected")
        assert out.read_bytes() == content(True, **FORMS[form])


@pytest.mark.parametrize("suffix", [".tsv", ".tab", ".txt", ".data"])
def test_the_copy_may_have_its_table_s_extension(suffix, tmp_path):
    text = content(False, row=PLAIN.replace(",", "\t"))
    (path := tmp_path / f"in{suffix}").write_bytes(text)
    out, log = path.with_stem("out"), tmp_path / "log.csv"
    command = ["prune", str(path), "--out", str(out)]
    assert main([*command, "--out", str(log), "--as", "corrected", "--as", "changes"]) == 0
    assert out.read_bytes() == text
    assert "old_value" in log.read_text()
    assert main(command) == 0
    assert main(["prune", str(path), "--out", str(path), "--overwrite"]) == 2
    assert main(["prune", "iris", "--out", str(out)]) == 2

import json
import subprocess

import pytest

WRONG = "**Lemma.** For all real $p,q$, $(p+q)^2 = p^2 + pq + q^2$"


def checked(lemmacheck, course, saved):
    (course / "n.md").write_bytes(saved)
    outcome = lemmacheck("check", "n.md", "--format=json")
    return outcome.exit_code, json.loads(outcome.stdout)


@pytest.mark.parametrize("stray", [b"\xe9", b"\x81", b"\xe2\x89", b"\xff\xfe"])
@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_a_stray_byte_costs_only_itself(lemmacheck, course, mark, stray):
    lemma = "**Lemma.** For all real $p,q$, $5pq ≤ p^2+q^2$.\r\n\r\n".encode()
    status, found = checked(lemmacheck, course, mark + lemma + b"By R" + stray + b"nyi.\r\n")
    assert (status, [result["verdict"] for result in found["results"]]) == (1, ["refuted"])
    [problem] = found["problems"]
    assert (problem["line"], problem["column"], problem["level"]) == (3, 5, "warning")
    assert "save the file as UTF-8" in problem["message"]


@pytest.mark.parametrize(
    ("encoding", "named"), [("cp1252", "Windows-1252"), ("utf-16-le", "UTF-16"), ("utf-16-be", "UTF-16")]
)
def test_a_promised_encoding_gives_the_same_results_and_is_named(lemmacheck, course, encoding, named):
    notes = "**Lemma (Rényi’s).** For all real $p,q$, $5 × p × q \\le p²+q²$.\n"
    _, clean = checked(lemmacheck, course, notes.encode())
    _, found = checked(lemmacheck, course, ("\ufeff" * (named == "UTF-16") + notes).encode(encoding))
    assert (clean["counts"]["refuted"], clean["problems"]) == (1, [])
    assert found["results"] == clean["results"]
    assert [named in problem["message"] for problem in found["problems"]] == [True]


@pytest.mark.parametrize(
    ("encoding", "status"), [("shift_jis", 1), ("gb18030", 1), ("utf-16-le", 2), ("utf-16-be", 2), ("utf-32", 2)]
)
def test_text_in_another_encoding_is_not_called_binary(lemmacheck, course, encoding, status):
    outcome, found = checked(lemmacheck, course, f"# 第一回、数学。\n\n{WRONG}.\n".encode(encoding))
    [problem] = found["problems"]
    assert (outcome, "as UTF-8" in problem["message"], "binary" in problem["message"]) == (status, True, False)


def test_an_input_that_is_not_utf8_is_named(lemmacheck, course):
    (course / "part.md").write_bytes(b"R\xe9nyi")
    _, found = checked(lemmacheck, course, b"{{< include part.md >}}\n")
    assert [problem["file"] for problem in found["problems"]] == ["part.md"]


@pytest.mark.parametrize("before", [b"R\xe9nyi", "Erdős, R".encode() + b"\xe9nyi", b"\x81\xe2\x89"])
def test_a_patch_keeps_every_other_byte(lemmacheck, course, before):
    saved = WRONG.encode().replace(b"Lemma", b"Lemma (" + before + b")") + b".\r\n\r\nBy " + before + b".\r\n"
    (course / "n.md").write_bytes(saved)
    subprocess.run(["git", "apply"], input=lemmacheck("check", "n.md", "--diff").stdout_bytes, check=True)
    assert (course / "n.md").read_bytes().replace(b"2 pq", b"2pq") == saved.replace(b"+ pq", b"+ 2pq")

"""A result is used where it says that it applies, whatever it is called."""

from dataclasses import replace

from lemmacheck import Claim, Vector, norm
from lemmacheck.prove import prove
from lemmacheck.theorems import library

x, y = Vector("x"), Vector("y")
DETOUR = Claim.of([], norm(x + y) <= norm(x) + norm(y))
TRIANGLE = replace(library()["triangle_inequality"], name="detours_are_longer")


def test_a_result_is_found_by_the_shape_that_it_declares():
    assert prove(DETOUR, [TRIANGLE]).derivation().lemmas == ("detours_are_longer",)


def test_a_result_is_left_alone_where_its_shape_is_absent():
    u, v = TRIANGLE.statement.symbols
    assert prove(DETOUR, [replace(TRIANGLE, on_request=norm(u - v) ** 2)]) is None


def test_a_result_can_find_its_own_instances():
    def halves(found):
        if found.term.op == "add" and found.term.sort == x.sort:
            yield dict(zip("uv", found.term.args, strict=True))

    finding = replace(TRIANGLE, on_request=None, instances=halves)
    assert prove(DETOUR, [finding]).derivation().lemmas == ("detours_are_longer",)

"""One word about one subject, as a statement."""

from __future__ import annotations

from dataclasses import replace

from ...language import build, vocabulary
from ...language.build import TRUE, And, Exists, ForAll, In, Not
from ...language.sorts import INTEGER, REAL, sequence
from ...language.substitution import fresh, plain, substitute
from ...language.terms import Eq, Term
from ..assertion import Weight
from ..english.descriptions import NAME
from ..english.lexicon import Part
from ..english.logic import LABEL, UNKNOWN, WAIVED, Phrase, Said, Word
from ..english.maths import Maths
from ..english.phrases import PARAMETRIC
from ..formulas.syntax import Node, Unread, spelled
from ..formulas.table import unstyled
from . import chance, function_words, referents, samples  # noqa: F401 (function_words only registers rules)
from .attributes import CONSTANTS, MODIFIERS
from .bindings import binding, defined_as
from .setting import Setting, Thing, at
from .subjects import OPTIMA, subjects
from .value_words import POINTWISE, limits, total
from .word_rules import ATTRIBUTES, RULES, WordUse, attribute, referred, some_minimiser

_SHAPES = ("real", "square", "sized", "dimensional", "ordinal", "fixed", "obtained", "global", "euclidean", "attained")
_ROLES: tuple[str, ...] = ("function", "map", "loss", "algorithm", "parameter", "example", "hypothesis", "space")
_ROLES += ("sequence", "event")
_ROLES += ("distribution", "rate", "time", "rule", "formula", "thing", "descent", "projected descent", "origin", "size")
_ROUND = ("ball", "sphere", "simplex")
_SPECTRAL = (("λ_min",), ("λ_max",), ("σ_max",))
_KNOWN_LETTERS = {"identity": ("I", "Id"), "ones": ("1", "e"), "euler": ("e",), "projection": ("Π", "proj", "Proj")}


def said_term(setting: Setting, said: Said, assumed: bool) -> Term:
    word, subject, name = said.word, said.subject, said.word.name
    before = said.beside[: said.beside.index(word)][-1:] if word in said.beside else ()
    if name == UNKNOWN or name == "removed":
        raise Unread(f'"{word.written}" is not understood')
    if assumed and _is_telling(setting, said):
        setting.doubt(Weight.HYPOTHESIS, f'"{word}" may say more than is read')
    if name in (LABEL, NAME) or (assumed and (_is_notation(said) or _is_altered(setting, word, before))):
        return TRUE
    if name == WAIVED:
        if not assumed:
            raise Unread(f"that it need not be {word.written} is not checked")
        setting.waived += [(thing.term, word) for thing in subjects(setting, said, assumed)]
        return TRUE
    if assumed and (bound := binding(setting, said)) is not None:
        return bound
    if name in CONSTANTS or (not subject.symbols and subject.head and subject.head.name in CONSTANTS):
        return _constant(setting, said, assumed)
    if (spectrum := _positive_spectrum(setting, said)) is not None:
        return spectrum
    if name in ("exists", "attained", "solves", "stable", "uniformly stable"):
        return _SPECIAL[name](setting, said, assumed)
    picked = [other.name for other in said.beside if _is_attribute(other) and other is not word]
    is_picking = name in (*MODIFIERS, "unique", "point") or (name == "unit" and {*picked} <= {*_ROUND})
    is_picking &= bool(picked)
    if is_picking and (name != "unique" or assumed):
        return TRUE
    if _is_attribute(word) and name not in OPTIMA:
        return _naming(setting, said, assumed)
    is_idle = (
        name in _SHAPES
        or (name in _ROLES and _is_plain(setting, word, any(m.is_listing for m in subject.symbols)))
        or _is_bare_attribute(word, said, assumed)
    )
    if is_idle and (assumed or name in ("function", "map", "sequence", "real", "global", "euclidean", "parameter")):
        return _mapping(setting, said) if "to" in word.slots else TRUE
    return applied(setting, said, subjects(setting, said, assumed), assumed)


def applied(setting: Setting, said: Said, things: list[Thing], assumed: bool) -> Term:
    word, statements = said.word, []
    name = "probability vector" if word.name == "distribution" and things[0].term.sort.is_linear else word.name
    if name == "centered":
        return And(*(_centred(setting, thing) for thing in things))
    if name not in RULES or ("parameter" in word.slots and name not in PARAMETRIC):
        raise Unread(f'"{word.written}" is not understood here')
    for position, thing in enumerate(things):
        use = WordUse(setting, word, said.beside, things, position, assumed)
        term = _everywhere(thing.term, use) if name in POINTWISE else RULES[name](thing.term, use)
        use.check_slots()
        if not assumed and name == "integer" and thing.term.sort != INTEGER:
            raise Unread("that a number is whole is not checked")
        if word.negated and thing.index is not None and thing.index in term.free:
            raise Unread(f'"not {word.written}" may be said of each entry or of some')
        if assumed and thing.term.op == "eigenvalue" and thing.index is not None and _is_an_interval(term, thing.term):
            # The others lie between the two ends, of which the prover knows more.
            statements += [substitute(term, {thing.index: end}) for end in limits(thing)]
        else:
            statements.append(thing.each(Not(term) if word.negated else term))
    return And(*statements)


def _is_telling(setting: Setting, said: Said) -> bool:
    """As the name in "a kernel matrix" may be. "The sides of a triangle" are tied together, whatever their ranges."""
    word = said.word
    owner = word.slots.get("of", Phrase())
    is_owned = word.name in ("thing", "number") and bool(owner.word(UNKNOWN)) and not owner.symbols
    is_named = is_owned or (word.name == LABEL and word.token.means(Part.LABEL, "telling"))
    return is_named and (_is_left_open(setting, said) or (is_owned and len(said.subject.keys) > 1))


def _is_left_open(setting: Setting, said: Said) -> bool:
    """Whether nothing else says what its subject is, or gives the range of a number."""
    if any(word.name in ("scale", *OPTIMA) for word in said.beside):
        return False
    terms = [term for key in said.subject.keys if (term := setting.table.get(key)) is not None and term.op == "symbol"]
    ranged = {term for term in terms if term.sort.is_scalar and term.data in setting.typed}
    return any(term not in ranged and term not in setting.table.dependent for term in terms)


def _is_an_interval(statement: Term, value: Term) -> bool:
    parts = build.conjuncts(plain(statement))
    return all(part.op in ("le", "lt") and plain(value) in part.args for part in parts)


def _everywhere(term: Term, said: WordUse) -> Term:
    if term.sort.kind != "function":
        return RULES[said.word.name](term, said)
    if said.word.name == "nonnegative" and term.sort.parts[1].is_scalar and term.sort.parts[0].is_linear:
        return vocabulary.Nonnegative(term, on=said.domain(term))
    x = fresh("x", term.sort.parts[0], term, *(entry.term for entry in said.setting.table.entries.values()))
    domain = said.domain(term) if term.sort.parts[1].kind != "function" else None
    return ForAll(x, _everywhere(at(term, x), said), where=TRUE if domain is None else In(x, domain))


def _centred(setting: Setting, thing: Thing) -> Term:
    is_random = chance.is_random(setting, thing.term)
    return thing.each(Eq(chance.mean(setting, thing.term), 0)) if is_random else Eq(total(thing), 0)


def _is_altered(setting: Setting, word: Word, before: tuple[Word, ...]) -> bool:
    """A "local minimiser" is no minimiser."""
    is_strange = any(other.name == UNKNOWN and other.token.text not in setting.word_definitions for other in before)
    return is_strange and word.is_noun and (word.name in OPTIMA or word.name in ATTRIBUTES)


def _is_notation(said: Said) -> bool:
    """Whether it only explains what formulas know already: "‖·‖ is the Euclidean norm", "I is the identity"."""
    symbols, names = said.subject.symbols, {word.name for word in said.beside}
    if not symbols or any(maths.relations for maths in symbols) or UNKNOWN in names:
        return False
    if "spectral norm" in names and all(m.left.kind == "norm" for m in symbols) and not said.word.slots:
        return all(maths.left.parts[1].text != "F" for maths in symbols)
    written = {unstyled(spelled(maths.left)) for maths in symbols}
    stems = {unstyled(key).rstrip("_") for key in said.subject.keys}
    is_known = any(name in names and stems and stems <= {*letters} for name, letters in _KNOWN_LETTERS.items())
    is_indexed = "projection" not in names or all(key[-1] == "_" for key in said.subject.keys)
    is_operator = (
        written <= {"E", "P", "Pr", "Var", "Cov"}
        and not any(word.slots for word in said.beside)
        and (
            all(len(maths.source) > 1 for maths in symbols)
            and names & {"mean", "variance", "covariance", "probability value"}
        )
    )
    is_owned = any(phrase.keys for word in said.beside for phrase in word.slots.values())
    is_shown = all(
        not m.letters or m.left.kind == "norm" or (m.keys[:1] in _SPECTRAL and (m.is_call or not is_owned))
        for m in symbols
    )
    is_general = is_shown and any(not m.letters and m.left.kind != "number" or m.keys for m in symbols)
    return bool((is_known and is_indexed) or is_operator or is_general)


def _is_attribute(word: Word) -> bool:
    has_owner = bool(word.slots.keys() & {"of", "onto", "on"}) and word.is_noun
    return word.name in ATTRIBUTES and (has_owner or word.name in ("closest", "sigmoid", *_ROUND))


def _is_bare_attribute(word: Word, said: Said, assumed: bool) -> bool:
    """ "Let μ be a mean" says no more than that it is a number, but "a covariance matrix" does."""
    return (
        word.name in ("mean", "average", "norm", "gradient", "subgradient", "upper bound", "lower bound", "entry")
        and not word.slots
        and not (word.name == "norm" and any(maths.formula.kind == "signature" for maths in said.subject.symbols))
        and (said.determiner in ("a", "every") or word.is_plural or word.name in ("subgradient", "gradient"))
    )


def _is_plain(setting: Setting, word: Word, is_listed: bool) -> bool:
    """Whether a noun's complements say no more than the shape of its subject."""
    if word.name == "distribution" and is_listed:
        return False
    if word.name == "distribution" and (home := word.slots.get("on")):
        return referents.collection(setting, home).sort.parts[0] != INTEGER
    slots = {
        s: p for s, p in word.slots.items() if not (s in ("on", "from", "to") or (s == "of" and not any(p.mentions())))
    }
    return not slots or word.name in ("descent", "projected descent", "size")


def _mapping(setting: Setting, said: Said) -> Term:
    """ "A function from A to B" takes its values in B."""
    within = Word("within", said.word.token, slots={"object": said.word.slots["to"]})
    return applied(setting, replace(said, word=within), referents.things(setting, said.subject), True)


def _naming(setting: Setting, said: Said, assumed: bool) -> Term:
    """The subject stands for an attribute: a new letter is defined by that, and all else equals it."""
    word, symbols = said.word, said.subject.symbols
    if word.name == "minimum" and said.subject.keys and all(unstyled(key)[0] in "xwθuvz" for key in said.subject.keys):
        return said_term(setting, replace(said, word=replace(word, name="minimizer")), assumed)
    found, statements = attribute(setting, word, said.beside, assumed), []
    if not symbols:
        symbols_things = referred(setting, said.subject, assumed)
        return And(*(Eq(one.term, other.term) for one, other in zip(symbols_things, found, strict=True)))
    members = [m.only(item) for m in symbols for item in _items(m, len(found))]
    for place, maths in enumerate(members):
        meant = found if len(members) == 1 else [found[place if len(found) == len(members) else 0]]
        if maths.left.kind == "norm" and word.name == "spectral norm":
            setting.table.matrix_norm = "spectral"
        if (
            assumed
            and len(meant) == 1
            and (fact := defined_as(setting, symbols[0] if len(members) == 1 else maths, meant[0])) is not None
        ):
            statements.append(fact)
            continue
        is_one = word.name == "entry" and not word.is_plural and not maths.arguments and said.determiner != "every"
        if any((is_one or thing.term.op == "eigenvalue") and thing.index is not None for thing in meant):
            raise Unread(f"that some {word.name} has a given value is not checked")
        equal = Word("equal", word.token, slots={"object": Phrase((maths,))})
        statements += [applied(setting, Said(Phrase(), equal), [thing], assumed) for thing in meant]
    setting.typed.update(said.subject.keys if word.name in ("mean", "average", "eigenvalue") else ())
    return And(*statements)


def _items(maths: Maths, count: int) -> tuple[Node, ...]:
    side = maths.subject
    return side.parts if side.kind == "list" and len(side.parts) == count and not maths.is_listing else (side,)


def _constant(setting: Setting, said: Said, assumed: bool) -> Term:
    """ "The diameter of K is at most D". To conclude that it is D would say more than the bound does."""
    is_named = said.word.name in CONSTANTS
    noun = said.word if is_named else said.subject.head
    assert noun is not None
    is_bound = said.word.name in ("at most", "bounded by") and noun.name not in ("rank", "convexity constant")
    is_exact = (is_named or said.word.name == "equal") and (
        assumed or noun.name == "rank" or said.determiner != "the" and is_named
    )
    is_best = any(word.name in MODIFIERS for word in (*said.beside, *said.subject.words))
    if assumed and said.word.name == "finite":
        return TRUE
    if "of" not in noun.slots or not (is_bound or is_exact) or (is_best and not is_bound):
        raise Unread(f'"{noun.written}" is read only with a bound on it')
    phrase = said.subject if is_named else said.word.slots["object"]
    values = referents.things(setting, phrase, want=INTEGER if noun.name == "rank" else REAL)
    owners = referents.things(setting, noun.slots["of"])
    pairs = zip(owners, values * len(owners) if len(values) == 1 else values, strict=False)
    return And(*(owner.each(CONSTANTS[noun.name](owner.term, value.term)) for owner, value in pairs))


def _positive_spectrum(setting: Setting, said: Said) -> Term | None:
    """That all the eigenvalues are positive makes sense of any square matrix."""
    head = said.subject.head
    is_whole = head is not None and head.name == "eigenvalue" and head.is_plural and not said.subject.word(*MODIFIERS)
    if not (head and is_whole and "of" in head.slots and said.word.name == "positive"):
        return None
    owners = referents.things(setting, head.slots["of"], kind="matrix")
    return And(*(vocabulary.PositiveSpectrum(owner.term) for owner in owners))


def _exists(setting: Setting, said: Said, assumed: bool) -> Term:
    head = said.subject.head
    if assumed and said.subject.symbols and all(maths.is_name for maths in said.subject.symbols):
        return TRUE
    if head and head.name in ("minimizer", "minimum") and "at" in head.slots:
        return _attained(setting, said, assumed)
    if head and head.name in ("minimizer", "minimum") and not said.subject.symbols:
        use = WordUse(setting, head, said.subject.words, [Thing(TRUE)], assumed=assumed)
        f = use.function("of")
        point, domain = some_minimiser(f), use.domain(f)
        least = vocabulary.Minimizer(point, f, on=domain)
        if assumed:
            setting.table.dependent[point] = build.argmin(f, domain)
            return least
        unique = said.subject.word("unique") or (
            Word("unique", head.token) if said.subject.determiner == "single" else None
        )
        only = (
            RULES["unique"](
                point, WordUse(setting, unique, (replace(head, name="minimizer"),), [Thing(point)], assumed=False)
            )
            if unique
            else TRUE
        )
        return Exists(point, And(least, only))
    if not (assumed and head and head.name in ("gradient", "mean", "variance", "second moment", "inverse")):
        raise Unread(f'that "{said.subject}" exists is not read')
    words = {"gradient": "differentiable", "inverse": "invertible"}
    owner = Said(head.slots["of"], Word(words.get(head.name, LABEL), head.token))
    return said_term(setting, owner, assumed)


def _attained(setting: Setting, said: Said, assumed: bool) -> Term:
    """ "f attains its maximum at p" says that it is maximised there."""
    optimum = next(
        (w for w in (*said.subject.words, *said.beside) if w.name in ("minimum", "maximum", "minimizer")), None
    )
    if optimum is None or said.subject.symbols and "at" not in optimum.slots:
        return TRUE if assumed else said_term(setting, replace(said, word=Word(UNKNOWN, said.word.token)), assumed)
    if "at" not in optimum.slots:
        return _exists(setting, said, assumed)
    slots = {slot: phrase for slot, phrase in optimum.slots.items() if slot != "of"}
    word = Word("maximized" if optimum.name == "maximum" else "minimized", optimum.token, slots=slots)
    return said_term(setting, Said(optimum.slots["of"], word), assumed)


def _solves(setting: Setting, said: Said, assumed: bool) -> Term:
    """To solve an equation is to satisfy it, and to solve "min f" is to minimise f."""
    problem = said.word.slots.get("object", Phrase())
    maths = problem.symbols[0] if len(problem.symbols) == 1 else None
    if maths and maths.relations:
        return setting.relation(maths)
    least = setting.value(maths.left) if maths and maths.left.text == "min" else TRUE
    if least.op != "inf":
        raise Unread("the problem that is solved is not read")
    f, domain = least.args
    points = [thing.term for thing in referents.things(setting, said.subject, want=f.sort.parts[0])]
    setting.table.dependent.update(dict.fromkeys(points * assumed, build.argmin(f, domain)))
    return And(*(vocabulary.Minimizer(point, f, on=domain) for point in points))


def _stable(setting: Setting, said: Said, assumed: bool) -> Term:
    algorithm = referents.things(setting, said.subject)[0]
    given = said.word.slots.get("parameter", Phrase()).symbols
    is_called = any(
        setting.table.hints.get(key) for maths in given if maths.is_name and not maths.is_call for key in maths.keys
    )
    rate = WordUse(setting, said.word, said.beside, [algorithm]).value(
        "parameter", want=sequence() if is_called else None
    )
    return chance.stability(setting, algorithm.term, rate, said.word.name != "stable")


_SPECIAL = {"exists": _exists, "attained": _attained, "solves": _solves, "stable": _stable, "uniformly stable": _stable}

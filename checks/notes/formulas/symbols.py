"""The many spellings of each symbol, reduced to one."""

from __future__ import annotations

import unicodedata
from functools import cache


def _words(text: str) -> list[str]:
    return text.split()


def _spellings(table: dict[str, str]) -> dict[str, str]:
    """From each symbol with its command names and other characters, to a map from every spelling to the symbol."""
    return {
        ("\\" + spelling if spelling.isascii() and spelling.isalpha() else spelling): symbol
        for symbol, spellings in table.items()
        for spelling in (symbol, *spellings.split())
    }


RELATIONS = _spellings(
    {
        "=": "equiv ≡ ==",
        "≔": "coloneqq coloneq Coloneqq colonequals eqdef triangleq doteq defeq ≜ ≝ ≐ :=",
        "≕": "eqqcolon eqcolon =:",
        "←": "leftarrow gets longleftarrow",
        "≤": "le leq eqslantless leqslant leqq ⩽ ≦ <=",
        "<": "lt &lt;",
        "≥": "ge geq eqslantgtr geqslant geqq ⩾ ≧ >=",
        ">": "gt &gt;",
        "≠": "ne neq",
        "⪯": "preceq preccurlyeq ≼",
        "≺": "prec",
        "⪰": "succeq succcurlyeq ≽",
        "≻": "succ",
        "∈": "in ∊",
        "∉": "notin",
        "⊆": "subseteq subset ⊂",
        "⊇": "supseteq supset ⊃",
        "∼": "sim",
        "≈": "approx simeq approxeq thickapprox ≃",
        "≅": "cong",
        "≍": "asymp",
        "∝": "propto varpropto",
        "≲": "lesssim lessapprox",
        "≳": "gtrsim gtrapprox",
        "≪": "ll lll",
        "≫": "gg ggg",
        "→": "to rightarrow longrightarrow downarrow uparrow hookrightarrow twoheadrightarrow rightsquigarrow ⟶ ->",
        "⊥": "perp Perp upmodels ⫫",
        "≰": "nleq nle ngeq nge nless ngtr npreceq nsucceq subsetneq supsetneq nsubseteq nsim ncong nmid nrightarrow",
        "⊨": "models vDash Vdash",
        "⊴": "trianglelefteq unlhd",
        "∋": "ni owns",
    }
)
MARKS = _spellings(
    {
        ",": "",
        ";": "",
        ".": "",
        ":": "colon vcentcolon",
        "⇒": "Rightarrow implies Longrightarrow therefore Downarrow leadsto vdash ⟹ ∴ =>",
        "⇐": "Leftarrow impliedby Longleftarrow because ⟸ ∵",
        "⇔": "Leftrightarrow iff Longleftrightarrow Updownarrow leftrightarrow longleftrightarrow ⟺ <=>",
        "∀": "forall",
        "∃": "exists",
        "∄": "nexists",
        "?": "",
        "∧": "land wedge",
        "∨": "lor vee",
    }
)
OPERATORS = _spellings(
    {
        "+": "",
        "-": "− –",
        "±": "pm",
        "∓": "mp",
        "·": "cdot ⋅ ∙ centerdot",
        "×": "times",
        "/": "div slash ÷ ∕",
        "*": "ast star bigstar ∗ ⋆ ★",
        "∘": "circ °",
        "∪": "cup",
        "∩": "cap",
        "∖": "setminus backslash smallsetminus",
        "⊙": "odot",
        "⊗": "otimes",
        "⊘": "oslash",
        "⊛": "circledast",
        "⊠": "boxtimes",
        "⋊": "rtimes",
        "⋉": "ltimes",
        "⊕": "oplus",
        "⊖": "ominus",
        "⊞": "boxplus",
        "⌣": "smile frown",
        "⊔": "sqcup amalg uplus",
        "⊓": "sqcap",
        "mod": "bmod pmod",
        "^": "",
        "_": "",
        "′": "prime ' ’",
        "⊤": "top intercal transpose ⊺",
        "†": "dagger dag",
        "♯": r"sharp \#",
        "♮": "natural",
        "♭": "flat",
        "⋄": "diamond",
        "…": "dots ldots cdots dotsc dotsb dotsm vdots ddots hdots ⋯",
        "∞": "infty",
        "∇": "nabla triangledown bigtriangledown",
        "∂": "partial",
        "↦": "mapsto longmapsto ⟼",
        "∑": "sum",
        "∏": "prod",
        "⋃": "bigcup",
        "⋂": "bigcap",
        "⨁": "bigoplus",
        "⨂": "bigotimes",
        "⨆": "bigsqcup coprod",
        "⋀": "bigwedge",
        "⋁": "bigvee",
        "∫": "int oint intop ∮",
        "∬": "iint",
        "∭": "iiint",
        "√": "sqrt surd",
        "⁄": "frac dfrac tfrac cfrac nicefrac sfrac",
        "∣": "mid",
        "!": "",
        "choose": "binom dbinom tbinom",
    }
)
del OPERATORS["\\choose"]  # It stands between its operands, unlike \binom.
BIG = ("∑", "∏", "⋃", "⋂", "⨁", "⨂", "⨆", "⋀", "⋁")
INTEGRALS = ("∫", "∬", "∭")
LIKE_PRODUCTS = ("∘", "⊙", "⊗", "⊘", "⊛", "⊠", "⋊", "⋉", "⋄", "⌣")
LIKE_UNIONS = ("∪", "∩", "∖", "⊕", "⊖", "⊞", "⊔", "⊓")
"""Operators that bind less tightly than a sum does."""
OPENING = _spellings(
    {"(": "lparen", "[": "lbrack llbracket ⟦", "⦃": r"\{ lbrace", "⟨": "langle 〈", "⌊": "lfloor", "⌈": "lceil"}
)
CLOSING = _spellings(
    {")": "rparen", "]": "rbrack rrbracket ⟧", "⦄": r"\} rbrace", "⟩": "rangle 〉", "⌋": "rfloor", "⌉": "rceil"}
)
BARS = _spellings({"|": "vert lvert rvert", "‖": r"\| Vert lVert rVert parallel ∥"})

LETTERS = _spellings(
    {
        **{
            unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}"): f"{title} {other}"
            for name in _words(
                "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
                "upsilon phi chi psi omega"
            )
            for case, title, other in (
                ("SMALL", name, f"var{name} up{name}"),
                ("CAPITAL", name.title(), f"var{name.title()}"),
            )
        },
        "ℓ": "ell",
        "ℵ": "aleph",
        "ℏ": "hbar",
        "ℝ": "Re ℜ",
        "∅": "emptyset varnothing",
        "i": "imath",
        "j": "jmath",
    }
) | {"ϵ": "ε", "ϕ": "φ", "ϑ": "θ", "ϱ": "ρ", "µ": "μ", "∆": "Δ"}

ACCENTS = _spellings(
    {"\u0302": "hat widehat Hat", "\u0303": "tilde widetilde Tilde", "\u0304": "bar overline widebar Bar"}
    | {"\u030c": "check widecheck"}
    | {"\u0307": "dot", "\u0308": "ddot", "\u0332": "underline", "\u0306": "breve", "\u030a": "mathring"}
)
FONTS = _spellings(
    {
        "BOLD": "mathbf boldsymbol bm pmb vec Vec bold bf symbf mathbfit overrightarrow boldmath",
        "SCRIPT": "mathcal mathscr cal",
        "DOUBLE-STRUCK": "mathbb mathds mathbbm Bbb",
        "FRAKTUR": "mathfrak",
    }
)


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


SWITCHES = _commands("bf cal boldmath")
UPRIGHT = _commands("operatorname operatornamewithlimits mathrm mathsf mathit mathtt mathnormal")
TEXT = _commands("text textrm textit textbf textsf texttt textnormal textup textsc mbox hbox emph intertext")
TEXT |= _commands("shortintertext")
TRANSPARENT = _commands("mathop mathbin mathrel mathord mathinner mathopen mathclose boxed")
TRANSPARENT |= _commands("smash ensuremath underbrace overbrace underbracket overbracket mathclap mathrlap mathllap")
TRANSPARENT |= _commands("lefteqn substack Aboxed mathsmaller mathlarger")
DROPPED_WITH_ARGUMENT = _commands(
    "tag label phantom hphantom vphantom vspace color cline eqref ref cref Cref autoref textcircled cite"
)
SPACES = _commands(", ; : ! > space enspace thinspace medspace thickspace") | {"\\ ", "\\\n", "~"}
GAPS = _commands("quad qquad hspace hfill eqno leqno")
DROPPED = _commands("displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag qedhere qed")
DROPPED |= _commands("square blacksquare Box bullet allowbreak nobreak rm it sf small footnotesize scriptsize tiny")
DROPPED |= _commands("normalsize large Large nearrow searrow strut mathstrut hline checkmark relax displaybreak") | {
    "$"
}
DROPPED |= _commands("hdashline midrule toprule bottomrule centering")
SIZES = _commands("left right middle") | {
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
}

WORDS = {
    spelling: word
    for word, spellings in {
        **dict.fromkeys(_words("ln lg exp sqrt sin cos tan sinh cosh tanh det max min sup inf"), ""),
        **dict.fromkeys(_words("cot sec csc coth arcsin arccos arctan"), ""),
        "log": "Log",
        "sign": "sgn Sign",
        "tr": "Tr TR trace Trace",
        "diag": "Diag",
        "argmin": "Argmin ArgMin",
        "argmax": "Argmax ArgMax",
        "lim": "",
        "limsup": "varlimsup",
        "liminf": "varliminf",
        "arg": "Arg",
        "𝔼": "Exp",
        "Var": "var VAR",
        "Cov": "cov",
        "Pr": "ℙ Prob prob",
    }.items()
    for spelling in (word, *spellings.split())
}
GOALS = ("minimize", "minimise", "maximize", "maximise")
"""With a subscript, they are min and max."""
CONNECTIVES = frozenset(_words("if for and or where with when by since as then so on in is to from all of using use"))
CLAUSE_WORDS = CONNECTIVES | frozenset(
    _words(
        """st such that subject otherwise else hence thus therefore because iff implies we let but are have gives
        unless provided whenever while each every any some there wp ie eg"""
    )
)
UNBRACKETED = _commands("dim ker deg gcd lcm hom")
"""Operators that are words only as commands, since their letters are often the author's own names."""


@cache
def styled(character: str, font: str) -> str:
    """The letter or digit in a mathematical font, where Unicode has one."""
    name = unicodedata.name(character, "").removeprefix("LATIN ").removeprefix("GREEK ").replace("LETTER ", "")
    for full in (f"MATHEMATICAL {font} {name}", f"{font} {name}"):
        try:
            return unicodedata.lookup(full)
        except KeyError:
            continue
    return character

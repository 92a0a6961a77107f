"""Signs that can be read off a polynomial, given a few known bounds."""

from __future__ import annotations

from .polynomial import Monomial, Polynomial, accumulate, atoms_of, power_of, powers, scaled

UNKNOWN, NONNEGATIVE, POSITIVE = 0, 1, 2

Bound = tuple[Polynomial, int]


class Signs:
    def __init__(self) -> None:
        self._atoms: dict[int, int] = {}
        self._nonzero_atoms: set[int] = set()
        self._nonzero: list[Polynomial] = []
        self._bounds: list[Bound] = []
        self._local_bounds: dict[int, list[Bound]] = {}

    def __copy__(self) -> Signs:
        new = Signs()
        vars(new).update({name: table.copy() for name, table in vars(self).items()})
        return new

    def mark(self, atom: int, sign: int) -> None:
        if sign == NONNEGATIVE and atom in self._nonzero_atoms:
            sign = POSITIVE
        self._atoms[atom] = max(sign, self.of_atom(atom))

    def learn(self, p: Polynomial, sign: int) -> None:
        if (p, sign) not in self._bounds:
            self._bounds.append((p, sign))
        for bound in self._bounds:
            self._isolate(bound)

    def learn_nonzero(self, p: Polynomial) -> None:
        self._nonzero.append(p)
        if len(p) == 1:
            for atom in atoms_of(p):
                self._nonzero_atoms.add(atom)
                self.mark(atom, self.of_atom(atom))

    def confine(self, atom: int, bounds: list[Polynomial]) -> None:
        """Note the range of a bound variable. A range may be empty, so it says nothing of any other atom."""
        self._local_bounds[atom] = [(bound, NONNEGATIVE) for bound in bounds]
        for bound in self._local_bounds[atom]:
            self._isolate(bound, only=atom)

    def _isolate(self, bound: Bound, only: int | None = None) -> None:
        """From atom · positive ≥ nonnegative, learn the sign of the atom."""
        p, sign = bound
        for monomial, coefficient in p.items():
            rest = self._evident({other: -c for other, c in p.items() if other != monomial})
            if coefficient > 0 and rest:
                for atom, exponent in powers(monomial):
                    alone = exponent == 1 and self.of_monomial(monomial - power_of(atom)) == POSITIVE
                    if alone and only in (None, atom):
                        self.mark(atom, max(sign, rest))

    def of_atom(self, atom: int) -> int:
        return self._atoms.get(atom, UNKNOWN)

    def is_nonzero_atom(self, atom: int) -> bool:
        return atom in self._nonzero_atoms or self.of_atom(atom) == POSITIVE

    def of_monomial(self, monomial: Monomial) -> int:
        sign = POSITIVE
        for atom, exponent in powers(monomial):
            own = self._atoms.get(atom, UNKNOWN)
            if own == UNKNOWN and exponent % 2 == 0:
                own = POSITIVE if atom in self._nonzero_atoms else NONNEGATIVE
            sign = min(sign, own)
        return sign

    def _evident(self, p: Polynomial) -> int:
        best = NONNEGATIVE
        for monomial, coefficient in p.items():
            sign = self.of_monomial(monomial) if coefficient > 0 else UNKNOWN
            if not sign:
                return UNKNOWN
            best = max(best, sign)
        return best

    def of(self, p: Polynomial, depth: int = 2) -> int:
        """The sign of p, if it is evident once multiples of at most `depth` bounds are taken away."""
        best = self._evident(p)
        if best == POSITIVE or not depth or not p or len(p) > 40:
            return best
        awkward = next((m for m, c in p.items() if c < 0 or not self.of_monomial(m)), next(iter(p)))
        local = [bound for atom in atoms_of(p) for bound in self._local_bounds.get(atom, ())]
        for bound, sign in self._bounds + local:
            for monomial, coefficient in bound.items():
                ratio, shift = p[awkward] / coefficient, awkward - monomial
                if ratio < 0 or self.of_monomial(shift) != POSITIVE:
                    continue
                rest = self.of(accumulate(dict(p), bound, -ratio, shift), depth - 1 if len(p) < 4 and not shift else 0)
                if rest and (best := max(best, rest, sign)) == POSITIVE:
                    return best
        return best

    def is_nonzero(self, p: Polynomial) -> bool:
        if len(p) == 1 and all(map(self.is_nonzero_atom, atoms_of(p))):
            return True
        if POSITIVE in (self.of(p), self.of(scaled(p, -1))):
            return True
        for known in self._nonzero:
            if p and len(known) == len(p):
                shift = max(p) - max(known)
                same = scaled(known, p[max(p)] / known[max(known)], shift) == p
                if same and all(self.is_nonzero_atom(atom) for atom, _ in powers(shift)):
                    return True
        return False

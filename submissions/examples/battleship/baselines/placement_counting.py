"""Shoots at the cell that the most placements of the remaining ships cover.

Each ship is counted by itself, which is much cheaper than counting whole fleets. A placement through hits that no sunk
ship explains counts for far more, so a ship that is hit gets finished first.
"""

SIDE = 10
LENGTHS = {"carrier": 5, "battleship": 4, "cruiser": 3, "submarine": 3, "destroyer": 2}
WEIGHT_OF_A_HIT = 50

ROWS = [range(start, start + SIDE) for start in range(0, SIDE * SIDE, SIDE)]
COLUMNS = [range(start, SIDE * SIDE, SIDE) for start in range(SIDE)]
PLACEMENTS = {
    ship: [frozenset(line[start : start + length]) for line in ROWS + COLUMNS for start in range(SIDE - length + 1)]
    for ship, length in LENGTHS.items()
}


def best_cell(afloat, hits, unshot):
    counts = [0] * (SIDE * SIDE)
    for placements in afloat.values():
        for cells in placements:
            weight = WEIGHT_OF_A_HIT ** len(cells & hits) if hits else 1
            for cell in cells:
                counts[cell] += weight
    return max(unshot, key=counts.__getitem__)


class Solution:
    def findSecretWord(self, words, master):
        afloat, hits, unshot = dict(PLACEMENTS), set(), list(range(len(words)))
        while afloat:
            cell = best_cell(afloat, hits, unshot)
            unshot.remove(cell)
            reply = master.guess(words[cell])
            closed = set()  # Cells on which no remaining ship can lie.
            if reply == "miss":
                closed.add(cell)
            else:
                hits.add(cell)
            if reply.startswith("sunk"):
                placements = afloat.pop(reply.split()[1])
                closed = hits.intersection(*(cells for cells in placements if cell in cells and cells <= hits))
                hits -= closed
            for ship, placements in afloat.items():
                # A ship whose cells were all hit would have been reported sunk.
                afloat[ship] = [cells for cells in placements if closed.isdisjoint(cells) and not cells <= hits]

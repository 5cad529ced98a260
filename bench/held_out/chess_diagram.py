"""Apply coordinate moves to a chess position, writing the FEN and a diagram after each."""

import random

KIND = "text"

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"
FILES = "abcdefgh"
WHITE = ["a2a3", "b2b3", "c2c4", "d2d4", "e2e4", "g2g3", "h2h3", "g1f3", "b1c3", "e4d5", "d4e5", "f3e5", "c4d5"]
BLACK = ["a7a6", "b7b6", "c7c5", "d7d5", "e7e5", "g7g6", "h7h6", "g8f6", "b8c6", "d5e4", "e5d4", "f6e4", "c5d4"]
FIGURINES = str.maketrans("KQRBNPkqrbnp.", "♔♕♖♗♘♙♚♛♜♝♞♟·")


def expand(fen):
    return "".join("." * int(ch) if ch.isdigit() else ch for ch in fen if ch != "/")


def compress(board):
    fen = "/".join(board[i:i + 8] for i in range(0, 64, 8))
    for run in range(8, 0, -1):
        fen = fen.replace("." * run, str(run))
    return fen


def index(square):
    return (8 - int(square[1])) * 8 + FILES.index(square[0])


def diagram(board):
    rows = [f"{8 - r} | " + " ".join(board[r * 8:r * 8 + 8]) for r in range(8)]
    rows.append("    " + " ".join(FILES))
    return "\n".join(rows).translate(FIGURINES)


def task(moves):
    fen = START
    score, pages = [], []
    for ply, move in enumerate(moves.split()):
        board = expand(fen)
        source, target = index(move[:2]), index(move[2:])
        piece = board[source]
        if piece == ".":
            score.append(f"({move}?)")
            continue
        name = "" if piece in "Pp" else piece.upper()
        if board[target] != ".":
            name = (name or move[0]) + "x"
        number = f"{ply // 2 + 1}." if ply % 2 == 0 else ""
        score.append(number + name + move[2:])
        board = board[:source] + "." + board[source + 1:]
        board = board[:target] + piece + board[target + 1:]
        fen = compress(board)
        pages.append(score[-1].center(19, "-") + "\n" + diagram(board))
    return fen, " ".join(score[-4:]), len("\n\n".join(pages).encode("utf-8"))


def inputs(n):
    rng = random.Random(64)
    whites = [rng.sample(WHITE, 11) for _ in range(499)]
    blacks = [rng.sample(BLACK, 11) for _ in range(503)]
    return [" ".join(w + " " + b for w, b in zip(whites[i % 499], blacks[i % 503])) for i in range(n)]

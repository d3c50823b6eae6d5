"""Runs the manual's game for one step, and then draws what shots.txt asks for."""

import runpy
from pathlib import Path
from unittest.mock import patch

import pygame


def save(screen: pygame.Surface, file: str) -> None:
    pygame.image.save(pygame.transform.scale_by(screen.subsurface(0, 0, 32, 32), 3), file)


def main() -> None:
    with patch("pygame.display.flip", lambda: pygame.event.post(pygame.Event(pygame.QUIT))):
        game = runpy.run_path("game.py")
    screen = game["screen"]
    save(screen, "game.png")

    for count, line in enumerate(Path("shots.txt").read_text(encoding="utf-8").splitlines()):
        team, name, seconds = line.split("\t")
        sheet = game["Sheet"]("sheets/sheet.json", team or None)
        screen.fill("#203040")
        sheet.draw(screen, sheet.frame_at(name, float(seconds)) if seconds else name, 16, 16)
        save(screen, f"{count}.png")


if __name__ == "__main__":
    main()
